#include "harness/jobs/cross_check/damage_control.hpp"

#include <fmt/format.h>

#include "codec/core/encode.hpp"
#include "codec/core/probe.hpp"
#include "harness/corpus/load.hpp"
#include "harness/jobs/cross_check/edit.hpp"
#include "harness/jobs/cross_check/results.hpp"

namespace tor::cross {
namespace {

class Damager {
 public:
  Damager(const Workspace& workspace, const TheirReader& reader, DamageControl& control)
      : workspace_(workspace), reader_(reader), control_(control) {}

  bool done() const {
    // Each may have taken the whole timeout.
    constexpr std::size_t most_failures = 3;
    return !control_.rejected.empty() || control_.failures.size() >= most_failures;
  }

  /// Damages one layer of a file. The layers around it stay sound.
  void damage(const std::string& name, const Node& root, const Node& node) {
    const auto offer = [&](ByteSpan damaged, const std::string& how) {
      if (done()) return;
      Tree copy;
      copy.root = root;
      replace_with_bytes(copy_of(node, copy), damaged);
      if (const std::optional<Bytes> file = encode(copy.root, {.cells_checked = true}))
        ask(name, node, *file, how);
    };
    if (node.length == 0) return;
    offer(with_number(node, 0, 1, node.source[0] ^ 1U), "with another first byte");
    offer(cut_to(node, node.length / 2), "cut in half");
    if (done()) return;
    const Registry& registry = *workspace_.registry;
    DecodeOptions options = workspace_.decoding;
    options.guide = &node;
    options.ranges = true;
    const Tree traced = decode(registry, name, node.source, options);
    for (const Rule rule : node.format->compiled_info().rules) {
      if (done() || !traced.root.refusals.empty()) return;
      const ProbeResult probe = run_probe(registry, name, traced.root, rule, workspace_.decoding);
      if (probe.refused_by == rule) offer(probe.damaged, fmt::format("damaged to break {}", rule));
    }
  }

 private:
  void ask(const std::string& name, const Node& node, ByteSpan file, const std::string& how) {
    using Kind = TheirReader::Answer::Kind;
    ++control_.tried;
    const TheirReader::Answer answer = reader_.read(name, file);
    if (answer.kind == Kind::rejected)
      control_.rejected = fmt::format("{}{} {}", name, node.entry, how);
    if (answer.kind != Kind::failed) return;
    control_.failures.push_back(
        {.entry = name + node.entry,
         .verdict = command_failed,
         .message = fmt::format("given a copy {}, the reader {}", how, answer.end),
         .details = answer.last_output});
  }

  const Workspace& workspace_;
  const TheirReader& reader_;
  DamageControl& control_;
};

}  // namespace

DamageControl try_damage(const Workspace& workspace, const Format& format,
                         const std::vector<const Source*>& sources, const TheirReader& reader) {
  constexpr std::size_t most_files = 3;
  DamageControl control;
  Damager damager(workspace, reader, control);
  for (const bool outside : {false, true}) {
    for (const Source* source : std::span(sources).first(std::min(most_files, sources.size()))) {
      if (damager.done()) return control;
      const Loaded loaded = load(workspace, *source);
      if (!loaded.tree) continue;
      const Node& root = loaded.tree->root;
      const Node* entry = nullptr;
      walk(root, [&](const Node& node, const Node*) {
        if (entry == nullptr && node.format == &format) entry = &node;
      });
      if (entry == nullptr || (outside && entry == &root)) continue;
      damager.damage(source->name, root, outside ? root : *entry);
      control.only_outside = outside && !control.rejected.empty();
    }
  }
  return control;
}

}  // namespace tor::cross
