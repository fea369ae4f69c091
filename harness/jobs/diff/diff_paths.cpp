#include "harness/jobs/diff/diff_paths.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/load.hpp"
#include "harness/diff/diff.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/os.hpp"

namespace tor {
namespace {

struct FilePair {
  const Source* a = nullptr;
  const Source* b = nullptr;
  std::uint64_t size = 0;
};

/// Pairs files whose keys are equal, or failing that differ only in letter case.
std::vector<FilePair> pair_by(const Corpus& a, const Corpus& b,
                              const std::function<std::string(const Corpus&, const Source&)>& key) {
  std::multimap<std::string, const Source*> unpaired;
  for (const Source& source : b.sources) unpaired.emplace(key(b, source), &source);
  std::vector<FilePair> pairs;
  pairs.reserve(a.sources.size());
  for (const Source& source : a.sources) pairs.push_back({&source, nullptr, source.size});
  for (const bool any_case : {false, true}) {
    for (FilePair& pair : pairs) {
      if (pair.b != nullptr) continue;
      const auto found = unpaired.extract(any_case ? lower(key(a, *pair.a)) : key(a, *pair.a));
      if (found) pair.b = found.mapped();
    }
    for (const auto& [name, source] : std::exchange(unpaired, {}))
      unpaired.emplace(lower(name), source);
  }
  for (const auto& [name, source] : unpaired) pairs.push_back({nullptr, source});
  std::ranges::stable_sort(pairs, {},
                           [](const FilePair& pair) { return (pair.a ? pair.a : pair.b)->name; });
  return pairs;
}

std::vector<FilePair> pair_files(const Corpus& a, bool a_is_file, const Corpus& b, bool b_is_file) {
  if (a_is_file && b_is_file) return {{&a.sources.front(), &b.sources.front()}};
  const auto is_paired = [](const FilePair& pair) {
    return pair.a != nullptr && pair.b != nullptr;
  };
  std::vector<FilePair> pairs =
      pair_by(a, b, [](const Corpus&, const Source& source) { return source.name; });
  if (std::ranges::none_of(pairs, is_paired)) {
    // The roots are at different depths, so go by the paths below the two arguments.
    std::vector<FilePair> below = pair_by(a, b, [](const Corpus& corpus, const Source& source) {
      const std::string& part = corpus.parts.front();
      if (source.name == part) return source.path.filename().string();
      return source.name.substr(part.empty() ? 0 : part.size() + 1);
    });
    if (std::ranges::any_of(below, is_paired)) pairs = std::move(below);
  }
  std::erase_if(pairs, [&](const FilePair& pair) {
    return (a_is_file && pair.a == nullptr) || (b_is_file && pair.b == nullptr);
  });
  return pairs;
}

/// For files of no known format, which may be too large to hold.
Problem first_difference(const Source& a, const Source& b) {
  constexpr std::uint64_t piece_size = 1 << 20;
  os::InputFile left(a.path);
  os::InputFile right(b.path);
  for (std::uint64_t base = 0;; base += piece_size) {
    const auto next_piece = [&](os::InputFile& file) {
      Bytes piece;
      piece.extend(std::min(piece_size, file.size() - base));
      file.read(piece);
      return piece;
    };
    const Bytes before = next_piece(left);
    const Bytes after = next_piece(right);
    const std::size_t at = std::ranges::mismatch(before, after).in1 - before.begin();
    if (at == piece_size) continue;
    return {
        .entry = a.name,
        .verdict = verdict::different,
        .message = fmt::format("bytes of no known format differ; {} -> {} bytes long", left.size(),
                               right.size()),
        .offset = base + at,
        .details = {hex_excerpt(before, at, 1, base) + "  |  " + hex_excerpt(after, at, 1, base)}};
  }
}

/// The options given, and those that a file made unnecessary, as by having a published hash.
/// An edited copy of that file needs them.
DecodeOptions options_like(const Workspace& workspace, const Loaded& loaded) {
  DecodeOptions options = workspace.decoding;
  if (!loaded.tree) return options;
  walk(loaded.tree->root, [&](const Node& node, const Node*) {
    for (const FormatOption& option : node.format->info().options) {
      const auto settled = node.content.settings.find(option.name);
      if (settled != node.content.settings.end()) options.settings.insert(*settled);
    }
  });
  return options;
}

std::vector<Problem> compare_files(const Workspace& workspace, const Source& a, const Source& b) {
  if (a.size == b.size) {
    const Stage stage(workspace.clock(), "sha256");
    if (digest_file(a.path) == digest_file(b.path)) return {};
  }
  Loaded before = load(workspace, a);
  const DecodeOptions like_a = options_like(workspace, before);
  const Loaded after = load(workspace, b, like_a);
  const DecodeOptions like_b = options_like(workspace, after);
  if (like_b.settings != like_a.settings) before = load(workspace, a, like_b);
  if (before.problem || after.problem) return {before.problem ? *before.problem : *after.problem};
  if (before.tree && after.tree) {
    return explain_files(*workspace.registry, workspace.decoding, a.name, before.tree->root,
                         after.tree->root);
  }
  Problem problem = first_difference(a, b);
  if (before.tree || after.tree) {
    problem.message =
        fmt::format("{} -> {}", before.tree ? before.tree->root.format->name() : "no known format",
                    after.tree ? after.tree->root.format->name() : "no known format");
    problem.field = "format";
  }
  return {problem};
}

}  // namespace

Outcome diff_paths(const Workspace& workspace, const fs::path& a, const fs::path& b) {
  const Corpus left = Corpus::scan(workspace, {a});
  const Corpus right = Corpus::scan(workspace, {b});
  Outcome outcome{
      .notes = {fmt::format("roots: {} and {}", shown_path(left.root), shown_path(right.root))}};
  for (const Corpus* corpus : {&left, &right}) {
    append(outcome.problems, corpus->problems);
    append(outcome.warnings, corpus->warnings);
  }
  const std::vector<FilePair> pairs = pair_files(left, !is_directory(a), right, !is_directory(b));
  auto results = workspace.workers.map(pairs, [&](const FilePair& pair) -> std::vector<Problem> {
    const std::string& name = (pair.a != nullptr ? pair.a : pair.b)->name;
    if (pair.a == nullptr || pair.b == nullptr) {
      return {{name, verdict::different, "only in " + (pair.a != nullptr ? a : b).string()}};
    }
    try {
      return compare_files(workspace, *pair.a, *pair.b);
    } catch (const Failure& failure) {
      return {{name, verdict::unreadable, failure.what()}};
    }
  });

  std::size_t identical = 0;
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    outcome.checked.push_back((pairs[at].a != nullptr ? pairs[at].a : pairs[at].b)->name);
    identical += results[at].empty() ? 1 : 0;
    append(outcome.problems, std::move(results[at]));
  }
  if (pairs.empty())
    outcome.problems.push_back({"", verdict::nothing_verified, "there are no files to compare"});
  outcome.summary.push_back(fmt::format("{}/{} files byte-identical", identical, pairs.size()));
  outcome.json.set("files", Json::Object{{"total", pairs.size()},
                                         {"identical", identical},
                                         {"different", pairs.size() - identical}});
  cap_problems(outcome, workspace.verbose);
  return outcome;
}

}  // namespace tor
