#include "harness/jobs/diff/diff_paths.hpp"

#include "codec/base/wording.hpp"
#include "harness/corpus/load.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/diff/pairing.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"

namespace tor {
namespace {

/// The bytes of a source. A plain file may be too large to hold.
class SourceBytes {
 public:
  SourceBytes(const Source& source, const Loaded& loaded) : held_(loaded.bytes) {
    if (source.is_plain_file()) file_.emplace(source.path);
  }

  std::uint64_t size() const { return file_ ? file_->size() : held_.size(); }

  Bytes piece(std::uint64_t offset, std::uint64_t most) const {
    const std::size_t length = std::min(most, size() - offset);
    if (!file_) return Bytes(held_.subspan(offset, length));
    Bytes bytes;
    file_->read_at(offset, {bytes.extend(length), length});
    return bytes;
  }

 private:
  ByteSpan held_;
  std::optional<os::InputFile> file_;
};

/// For files of no known format.
Problem first_difference(const std::string& name, const SourceBytes& left,
                         const SourceBytes& right) {
  for (std::uint64_t base = 0;; base += piece_size) {
    const Bytes before = left.piece(base, piece_size);
    const Bytes after = right.piece(base, piece_size);
    const std::size_t at = std::ranges::mismatch(before, after).in1 - before.begin();
    if (at == piece_size) continue;
    return {
        .entry = name,
        .verdict = verdict::different,
        .message = fmt::format("bytes of no known format differ; {} -> {} bytes long", left.size(),
                               right.size()),
        .offset = base + at,
        .details = {hex_excerpt(before, at, 1, base) + "  |  " + hex_excerpt(after, at, 1, base)}};
  }
}

DecodeOptions options_like(const Workspace& workspace, const Loaded& loaded) {
  DecodeOptions options = workspace.decoding;
  if (loaded.tree) options.settings.merge(options_settled_in(loaded.tree->root));
  if (!loaded.read_as.empty()) options.settings.emplace(as_setting, loaded.read_as);
  return options;
}

/// Gives each difference that quotes a refusal the bytes of that refusal, and the way there.
void point_at_refusals(std::vector<Problem>& differences, const std::vector<Problem>& refusals) {
  for (const Problem& refusal : refusals) {
    const std::string quotation =
        fmt::format("{} at offset {}, {}: {}", refusal.rule, refusal.offset.value_or(0),
                    refusal.field, refusal.message);
    const auto found = std::ranges::find_if(differences, [&](const Problem& difference) {
      return difference.show.empty() && difference.message.ends_with(quotation);
    });
    if (found == differences.end()) continue;
    found->details.insert(found->details.begin(), refusal.details.begin(), refusal.details.end());
    found->show = refusal.show;
  }
}

std::vector<Problem> compare_files(const Workspace& workspace, const Source& a, const Source& b) {
  if (a.is_plain_file() && b.is_plain_file() && a.size == b.size) {
    const Stage stage(workspace.clock(), "sha256");
    if (digest_file(a.path) == digest_file(b.path)) return {};
  }
  Loaded before = load(workspace, a);
  const DecodeOptions like_a = options_like(workspace, before);
  const Loaded after = load(workspace, b, like_a);
  const DecodeOptions like_b = options_like(workspace, after);
  if (like_b.settings != like_a.settings) before = load(workspace, a, like_b);
  if (before.problem || after.problem) return {before.problem ? *before.problem : *after.problem};
  if (before.sha256 == after.sha256) return {};
  if (before.tree && after.tree) {
    std::vector<Problem> problems = explain_files(*workspace.registry, workspace.decoding, a.name,
                                                  before.tree->root, after.tree->root);
    point_at_refusals(problems, refusals_in(*before.tree, a));
    point_at_refusals(problems, refusals_in(*after.tree, b));
    return problems;
  }
  Problem problem = first_difference(a.name, {a, before}, {b, after});
  if (before.tree || after.tree) {
    problem.message =
        fmt::format("{} -> {}", before.tree ? before.tree->root.format->name() : "no known format",
                    after.tree ? after.tree->root.format->name() : "no known format");
    problem.field = "format";
  }
  return {problem};
}

/// Takes out the files that a mod lacks, and returns how many. As for lint, a side is a mod if it
/// holds some of the other's files, and at most half.
std::size_t leave_out_rest(std::vector<FilePair>& pairs, const Source* FilePair::* game,
                           const Source* FilePair::* mod) {
  const auto is_lacked = [&](const FilePair& pair) { return pair.*mod == nullptr; };
  const auto shared = std::ranges::count_if(
      pairs, [&](const FilePair& pair) { return pair.*game != nullptr && !is_lacked(pair); });
  if (shared == 0 || std::ranges::count_if(pairs, is_lacked) < shared) return 0;
  return std::erase_if(pairs, is_lacked);
}

}  // namespace

Outcome diff_paths(const Workspace& workspace, const fs::path& a, const fs::path& b) {
  Corpus left = scan_with_exports(workspace, {a});
  Corpus right = scan_with_exports(workspace, {b});
  Outcome outcome{
      .notes = {fmt::format("roots: {} and {}", shown_path(left.root), shown_path(right.root))}};
  for (const Corpus* corpus : {&left, &right}) {
    append(outcome.problems, corpus->problems);
    append(outcome.guards, corpus->guards);
    append(outcome.warnings, corpus->warnings);
  }
  std::vector<FilePair> pairs = pair_files(workspace, left, right);
  const bool second_is_mod = right.sources.size() <= left.sources.size();
  const std::size_t rest = workspace.verbose ? 0
                           : second_is_mod   ? leave_out_rest(pairs, &FilePair::a, &FilePair::b)
                                             : leave_out_rest(pairs, &FilePair::b, &FilePair::a);

  auto results = workspace.workers.map(pairs, [&](const FilePair& pair) -> std::vector<Problem> {
    const std::string& name = (pair.a != nullptr ? pair.a : pair.b)->name;
    if (pair.a == nullptr || pair.b == nullptr) {
      return {{name, verdict::different, "only in " + path_text(pair.a != nullptr ? a : b)}};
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
  if (rest > 0) {
    const std::string counts = fmt::format("{} only in {}; --verbose lists them",
                                           counted(rest, "more file is", "more files are"),
                                           path_text(second_is_mod ? a : b));
    // The two still differ, if only in that.
    if (outcome.ok()) outcome.problems.push_back({"", verdict::different, counts});
    outcome.summary.back() += "; " + counts;
  }
  outcome.json.set("files", Json::Object{{"total", pairs.size() + rest},
                                         {"identical", identical},
                                         {"different", pairs.size() + rest - identical},
                                         {"not_listed", rest}});
  cap_problems(outcome, workspace.verbose);
  return outcome;
}

}  // namespace tor
