#include "harness/jobs/merge/merge.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/merge/guards.hpp"
#include "harness/jobs/merge/merge_file.hpp"
#include "harness/jobs/merge/other_base.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/output_folder.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"

namespace tor::merging {
namespace {

std::vector<Input> inputs_of(const MergeOptions& options) {
  std::vector<Input> inputs{{path_text(options.base)}};
  for (const fs::path& side : options.sides) inputs.push_back({path_text(side)});
  for (std::size_t rank = 0; rank < options.preferred.size(); ++rank) {
    const fs::path& wanted = options.preferred[rank];
    const auto side = std::ranges::find_if(options.sides, [&](const fs::path& one) {
      return one == wanted || is_same_file(one, wanted);
    });
    if (side == options.sides.end())
      throw Failure("--prefer {}: expected one of the sides", path_text(wanted));
    std::size_t& preference = inputs[1 + (side - options.sides.begin())].preference;
    preference = std::min(preference, rank);
  }
  return inputs;
}

class Merger {
 public:
  Merger(const Workspace& workspace, const MergeOptions& options, Outcome& outcome)
      : workspace_(workspace), options_(options), inputs_(inputs_of(options)) {
    sides_.reserve(inputs_.size());
    const Side& base = sides_.emplace_back(open_base(workspace, options.base));
    append(outcome.guards, base.corpus.guards);
    append(outcome.warnings, base.corpus.warnings);
    for (const fs::path& path : options.sides) {
      const Side& side = sides_.emplace_back(open_side(workspace, path, base, outcome));
      const std::size_t shared = std::ranges::count_if(side.corpus.sources, [&](const Source& one) {
        return base.corpus.find(one.name) != nullptr;
      });
      outcome.notes.push_back(fmt::format(
          "{}: holds {} of the base's {}, and {} more", path_text(path), shared,
          counted(base.corpus.sources.size(), "file"), side.corpus.sources.size() - shared));
    }
    for (const Side& side : sides_) {
      if (lies_in(options.out, side.path)) {
        throw Failure("--out {} is inside {}; merge into another folder", path_text(options.out),
                      path_text(side.path));
      }
      side.corpus.refuse_output_over_sources(options.out);
    }
    for (const Source& source : base.corpus.sources) listed_in_base_.add(source.name, source.size);
    for (std::size_t at = 1; at < sides_.size(); ++at)
      check_base(workspace, sides_[at], base, base_files(), outcome);
  }

  /// The files that any side holds, and the tables of sizes.
  std::vector<MergedFile> merge_files() {
    std::vector<FileVersions> files;
    std::vector<FileVersions> tables;
    for (FileVersions& file : line_up(sides_)) {
      const bool held = std::any_of(file.sources.begin() + 1, file.sources.end(),
                                    [](const Source* source) { return source != nullptr; });
      const bool is_table = is_table_of_sizes(*workspace_.registry, file.name);
      if (held || is_table) (is_table ? tables : files).push_back(std::move(file));
    }
    std::vector<MergedFile> merged = workspace_.workers.map(
        files, [&](const FileVersions& file) { return merge_file(workspace_, file, inputs_); });
    for (const MergedFile& file : merged) outputs_.push_back(summary_of(file.output));
    for (const FileVersions& table : tables) {
      std::set<std::string> unused;
      const InstalledFiles installed = seen_from(table.name, unused);
      merged.push_back(merge_file(workspace_, table, inputs_, [&](Node& rows) {
        return rows.format->after_build(rows.content, installed);
      }));
      has_table_ = true;
      note_listed(table, merged.back());
    }
    std::ranges::sort(merged, {}, [](const MergedFile& file) { return file.output.name; });
    return merged;
  }

  /// Lints each file that is to be written against the base's, and stages it.
  void lint_and_stage(std::vector<MergedFile>& files, OutputFolder& staged) const {
    GameFiles before(workspace_);
    before.add(sides_[0].corpus);
    std::vector<Source> sources;
    for (const MergedFile& file : files) {
      if (file.output.written) sources.push_back(file.source);
    }
    GameFiles after(workspace_, &before);
    after.add(sources);
    std::vector<std::uint64_t> sizes;
    sizes.reserve(files.size());
    for (const MergedFile& file : files) sizes.push_back(file.size);
    ListedFiles written;
    for (const Source& source : sources) written.add(source.name, source.size);
    workspace_.workers.run(sizes, [&](std::size_t at) {
      MergedFile& file = files[at];
      if (!file.output.written) return;
      FilesNear near(written, file.output.name);
      near.add_beneath(base_files(), file.output.name);
      lint(file, before, {near, after, /*archives_whole=*/false});
      const Stage stage(workspace_.clock(), "write");
      const SharedBytes made = file.source.make ? file.source.make().bytes : SharedBytes();
      staged.write(file.output.name, file.output.sha256,
                   file.source.make ? pieces_of(made) : pieces_of_file(file.source.path));
    });
  }

  /// What an earlier run left would be installed too, under a table that does not allow for it.
  void refuse_leftovers(const OutputFolder& staged) const {
    const FolderFiles present(staged.target());
    for (const Source& source : sides_[0].corpus.sources) {
      if (!present.size_of(source.name)) continue;
      const fs::path path = find_any_case(staged.target(), source.name).value_or("");
      if (staged.settles(path.lexically_relative(staged.target()).generic_string())) continue;
      if (digest_file(path) == load(workspace_, source).sha256) continue;
      throw Failure(
          "{} holds a changed {}, which this merge would not replace; remove it, or "
          "merge into another folder",
          path_text(options_.out), source.name);
    }
  }

 private:
  static OutputFile summary_of(const OutputFile& output) {
    return {output.name,    output.size,    output.sha256,
            output.changed, output.resized, output.written};
  }

  /// On disk, a file that is excluded still has its size.
  const Neighbours& base_files() const {
    const Neighbours& disk = *sides_[0].corpus.disk;
    return disk.visible() ? disk : listed_in_base_;
  }

  InstalledFiles seen_from(const std::string& table, std::set<std::string>& listed) const {
    return {outputs_, table, {.game = &base_files()}, &OutputFile::written, listed};
  }

  void note_listed(const FileVersions& table, const MergedFile& merged) {
    const Source* source = merged.output.written ? &merged.source : table.sources[0];
    if (source == nullptr) return;
    Loaded loaded = load(workspace_, *source);
    if (!loaded.tree || loaded.tree->root.holds_refusal()) return;
    Node& rows = loaded.tree->root.innermost();
    rows.format->after_build(rows.content, seen_from(table.name, listed_));
  }

  void lint(MergedFile& file, const GameFiles& before, const LintPlaces& places) const {
    OutputFile& output = file.output;
    DecodeOptions decoding = workspace_.decoding;
    decoding.settings = file.settings;
    std::string marks;
    std::set<std::string> stock_refusals;
    const Loaded stock = file.base ? load(workspace_, *file.base, decoding) : Loaded();
    const Loaded loaded = load(workspace_, file.source, decoding);
    const Stage stage(workspace_.clock(), "lint");
    if (stock.tree) {
      decoding.settings.merge(options_settled_in(stock.tree->root));
      lint_whole(*workspace_.registry, output.name, stock.tree->root, decoding,
                 {FilesNear(base_files(), output.name), before, /*archives_whole=*/false},
                 marking_into(marks));
      for (const Problem& refusal : refusals_in(*stock.tree, output.name))
        stock_refusals.insert(refusal.entry + ' ' + refusal.rule);
    }
    std::vector<Problem> refusals;
    if (loaded.problem) refusals.push_back(*loaded.problem);
    if (loaded.tree) {
      refusals = refusals_in(*loaded.tree, output.name);
      report_new_findings(*workspace_.registry,
                          lint_whole(*workspace_.registry, output.name, loaded.tree->root, decoding,
                                     places, known_by_marks(marks)),
                          output);
      output.outer_format = loaded.tree->root.format->name();
    } else if (stock.tree && !loaded.problem) {
      refusals.push_back(unknown_format.raise(
          output.name, fmt::format("the base's is {}, but this is of no known format",
                                   stock.tree->root.format->name())));
    }
    for (Problem& refusal : refusals) {
      if (stock_refusals.contains(refusal.entry + ' ' + refusal.rule)) continue;
      refusal.message += fmt::format(" (from {})", join(file.from, ", "));
      refusal.message += "; it cannot be checked";
      (refusal.rule.empty() ? output.problems : output.guards).push_back(std::move(refusal));
    }
    for (const auto& format : workspace_.registry->formats()) {
      if (!lacks_listing(output, *format, listed_)) continue;
      const std::string why =
          has_table_ ? fmt::format("the {} does not list it", format->name())
                     : fmt::format("the base holds no file table ({}) to update", format->name());
      if (file.base) {
        output.guards.push_back(stale_size_of(output.name, why));
      } else {
        output.warnings.push_back(fmt::format("{}: it is new, but {}", output.name, why));
      }
    }
  }

  const Workspace& workspace_;
  const MergeOptions& options_;
  std::vector<Input> inputs_;
  std::vector<Side> sides_;
  ListedFiles listed_in_base_;
  std::vector<OutputFile> outputs_;
  std::set<std::string> listed_;
  bool has_table_ = false;
};

/// Each drops somebody's change, so even --quiet prints them.
void report_settled(const std::vector<Problem>& settled, bool verbose, Outcome& outcome) {
  const std::size_t listed = verbose ? settled.size() : std::min<std::size_t>(settled.size(), 200);
  Json::Array list;
  for (std::size_t at = 0; at < listed; ++at) {
    outcome.body.push_back("settled: " + settled[at].text());
    for (const std::string& detail : settled[at].details) outcome.body.push_back("    " + detail);
    list.push_back(settled[at].json());
  }
  if (listed < settled.size()) {
    outcome.body.push_back(
        fmt::format("and {} more settled; --verbose lists them", settled.size() - listed));
  }
  outcome.json.set("settled", std::move(list));
}

Json::Array list_written(const std::vector<MergedFile>& files, Outcome& outcome) {
  Json::Array written;
  for (const MergedFile& file : files) {
    const OutputFile& output = file.output;
    if (!output.written) continue;
    outcome.listing.push_back(fmt::format(
        "{:<9}  {:.12}  {}{}{}",
        !file.base             ? "added"
        : file.from.size() > 1 ? "merged"
                               : "changed",
        output.sha256, output.name, file.from.empty() ? "" : ", from ", join(file.from, " and ")));
    for (const std::string& update : output.updates) outcome.listing.push_back("  " + update);
    written.emplace_back(Json::Object{{"path", output.name},
                                      {"size", output.size},
                                      {"sha256", output.sha256},
                                      {"from", file.from}});
  }
  return written;
}

}  // namespace
}  // namespace tor::merging

namespace tor {

Outcome merge(const Workspace& workspace, const MergeOptions& options) {
  Outcome outcome;
  merging::Merger merger(workspace, options, outcome);
  OutputFolder staged(options.out);
  std::vector<merging::MergedFile> files = merger.merge_files();
  const bool whole = std::ranges::all_of(files, [](const merging::MergedFile& file) {
    return file.log.conflicts.empty() && file.output.problems.empty();
  });
  if (whole) merger.lint_and_stage(files, staged);

  std::vector<Problem> settled;
  std::size_t conflicts = 0;
  for (merging::MergedFile& file : files) {
    conflicts += file.log.conflicts.size();
    append(settled, std::move(file.log.settled));
    append(outcome.problems, std::move(file.log.conflicts));
    append(outcome.problems, std::move(file.output.problems));
    append(outcome.guards, std::move(file.output.guards));
    append(outcome.warnings, std::move(file.log.warnings));
    append(outcome.warnings, std::move(file.output.warnings));
  }
  append(outcome.guards, staged.guards());
  merging::report_settled(settled, workspace.verbose, outcome);
  Json::Array written;
  if (workspace.passes(outcome)) {
    merger.refuse_leftovers(staged);
    const Stage stage(workspace.clock(), "commit");
    staged.commit();
    written = merging::list_written(files, outcome);
    outcome.summary.push_back(fmt::format("merged {} into {}: {} written, {} settled",
                                          counted(options.sides.size(), "side"),
                                          path_text(options.out), counted(written.size(), "file"),
                                          counted(settled.size(), "conflict")));
  } else if (conflicts > 0) {
    outcome.summary.push_back(fmt::format("{}; nothing was written. --prefer SIDE settles {}",
                                          counted(conflicts, "conflict"),
                                          conflicts == 1 ? "it" : "them"));
  } else {
    outcome.summary.emplace_back("nothing was written");
  }
  outcome.json.set("out", options.out.generic_string())
      .set("merged", std::move(written))
      .set("conflicts", Json::Object{{"open", conflicts}, {"settled", settled.size()}});
  cap_problems(outcome, workspace.verbose);
  return outcome;
}

}  // namespace tor
