// tor-bench [--benchmark_...] PATH
// Each stage alone, on the largest entry of each format, beside SHA-256 of the same bytes.

#include <benchmark/benchmark.h>

#include "codec/core/encode.hpp"
#include "harness/corpus/load.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/os/system.hpp"

namespace tor::bench {
namespace {

/// One layer, cut off from those inside it, which are only carried.
struct Sample {
  std::string name;
  Bytes bytes;
  Node guide;
};

std::map<std::string_view, std::shared_ptr<Sample>> largest_of_each_format(
    const Workspace& workspace, const Corpus& corpus) {
  std::map<std::string_view, std::shared_ptr<Sample>> samples;
  for (const Source& source : corpus.sources) {
    const Loaded loaded = load(workspace, source);
    if (!loaded.tree) continue;
    walk(loaded.tree->root, [&](const Node& node, const Node*) {
      if (node.carried() || node.holds_refusal()) return;
      std::shared_ptr<Sample>& sample = samples[node.format->name()];
      if (sample && sample->bytes.size() >= node.length) return;
      sample = std::make_shared<Sample>(
          Sample{source.name, Bytes(node.consumed()), {.format = node.format}});
      sample->guide.content.settings = node.content.settings;
      for (const Node& child : node.children) sample->guide.add_child(raw_format(), child.index);
    });
  }
  return samples;
}

void add_stage(const std::string& name, std::size_t bytes, const std::function<void()>& work) {
  benchmark::RegisterBenchmark(name.c_str(), [bytes, work](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) work();
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
  })->MinTime(0.05);
}

void add_stages(const Workspace& workspace, const Corpus& corpus) {
  for (const auto& named : largest_of_each_format(workspace, corpus)) {
    const std::shared_ptr<Sample> sample = named.second;
    const std::string prefix(named.first);
    const std::size_t size = sample->bytes.size();
    const auto decode_sample = [&workspace, sample] {
      return decode(*workspace.registry, sample->name, sample->bytes, {.guide = &sample->guide});
    };
    const auto tree = std::make_shared<Tree>(decode_sample());
    add_stage(prefix + " sha256", size, [sample] { sha256(sample->bytes); });
    add_stage(prefix + " decode", size, decode_sample);
    add_stage(prefix + " encode", size, [tree] { encode(tree->root, {.cells_checked = true}); });
    if (tree->root.format->is_container()) continue;

    const auto texts = std::make_shared<std::vector<Bytes>>();
    for (const Table& table : tree->root.content.tables)
      texts->push_back(joined(write_rows(table)));
    add_stage(prefix + " write rows", size, [tree] {
      for (const Table& table : tree->root.content.tables) {
        for (const Pieces text = write_rows(table); !text().empty();) {
        }
      }
    });
    add_stage(prefix + " parse rows", size, [tree, texts] {
      for (std::size_t at = 0; at < texts->size(); ++at) {
        Table table(tree->root.content.tables[at].schema());
        read_rows(pieces_of((*texts)[at]), table, {});
      }
    });
  }
}

}  // namespace
}  // namespace tor::bench

int main(int argc, char** argv) try {
  tor::os::prepare_process();
  benchmark::Initialize(&argc, argv);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  if (argc != 2) throw tor::Failure("usage: tor-bench [--benchmark_...] PATH");
  const tor::Workspace workspace = tor::Workspace::open();
  tor::bench::add_stages(workspace, tor::Corpus::scan(workspace, {argv[1]}));
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
