#include "harness/jobs/export/export.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/lint/findings.hpp"
#include "harness/sql/views.hpp"
#include "harness/store/export_folder.hpp"
#include "harness/store/member_hashes.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/verify/verify.hpp"

namespace tor {
namespace {

Problem would_overwrite(std::string entry, const fs::path& file, std::string_view why) {
  return edited_rows.raise_in(file.generic_string(), 0, std::move(entry), std::string(why));
}

/// The last line of views.sql, by which an edit to it is noticed.
std::string seal_of(std::string_view views) {
  return fmt::format("-- sha256 of the above: {}\n", sha256(views));
}

bool views_were_edited(const fs::path& path) {
  if (!is_regular_file(path)) return false;
  const Bytes saved = normalise_text(read_file(path));
  const std::string_view text = as_text(saved);
  const std::size_t length = text.size() - std::min(text.size(), seal_of("").size());
  return text.substr(length) != seal_of(text.substr(0, length));
}

void refuse_reserved_name(const std::string& name, const Node& root) {
  const std::string folder = export_folder_name(name, root);
  const std::string top = folder.substr(0, folder.find('/'));
  if (top != sql::views_name && top != attributes_name) return;
  throw Failure("{} cannot be exported: every export has a {} of its own; rename it", name, top);
}

/// The files that this export would replace, and that hold someone's work.
std::vector<Problem> edits_at_risk(const ExportFolder& old, const std::vector<ExportedFile>& files,
                                   const std::vector<FileResult>& results) {
  std::vector<Problem> problems;
  for (const FileResult& result : results) {
    if (result.verdict != Verdict::identical) continue;
    std::set<std::string> known;
    if (const ExportedFile* before = old.find(result.name)) {
      known.insert(before->path_of(manifest_name));
      for (const Part& part : before->parts) {
        const std::string path = before->path_of(part.file);
        known.insert(path);
        if (exists(old.path() / path) && !is_unedited(part, pieces_inside(old.path(), path))) {
          problems.push_back(would_overwrite(result.name + part.entry, old.path() / path,
                                             "it was edited after it was exported"));
        }
      }
    }
    const ExportedFile& file =
        *std::ranges::lower_bound(files, result.name, {}, &ExportedFile::name);
    std::vector<std::string> paths{file.path_of(manifest_name)};
    for (const Part& part : file.parts) paths.push_back(file.path_of(part.file));
    for (const std::string& path : paths) {
      if (known.contains(path) || !exists(old.path() / path)) continue;
      problems.push_back(
          would_overwrite(result.name, old.path() / path,
                          "no readable manifest of this source lists it, so it may hold edits"));
    }
  }
  if (views_were_edited(old.path() / sql::views_name)) {
    problems.push_back(
        would_overwrite("", old.path() / sql::views_name, "it is not as an export wrote it"));
  }
  return problems;
}

/// Whether these sources are another folder's, and go over only a part of what the export holds:
/// a mod over the stock files.
bool is_overlay(const ExportFolder& old, const Corpus& corpus) {
  std::size_t replaced = 0;
  bool from_elsewhere = false;
  const auto places = pair_names(names_of(corpus.sources), old.names());
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (!places[at]) continue;
    ++replaced;
    from_elsewhere =
        from_elsewhere || old.files()[*places[at]].location != location_of(corpus.sources[at].path);
  }
  return from_elsewhere && replaced < old.files().size();
}

/// What a source of this hash lies over, if it is not itself the export's stock file.
std::optional<Underlying> underlying(const ExportedFile* before, const Source& source,
                                     const std::string& hash, bool overlay) {
  const bool again = before != nullptr && before->location == location_of(source.path);
  const std::optional<Underlying> over = again               ? before->over
                                         : !overlay          ? std::nullopt
                                         : before != nullptr ? std::optional(before->stock())
                                                             : Underlying();
  return over && over->sha256 != hash ? over : std::nullopt;
}

std::vector<Problem> replaced_mods(const ExportFolder& old,
                                   const std::vector<ExportedFile>& files) {
  std::vector<Problem> guards;
  for (const ExportedFile& file : files) {
    const ExportedFile* before = old.find(file.name);
    const bool lost = file.over && before != nullptr && before->over &&
                      before->location != file.location && before->sha256 != file.sha256;
    if (!lost) continue;
    guards.push_back(replaces_mod.raise(
        file.name,
        "it would take the place of another mod's file, whose changes would be gone from the "
        "export; tor merge keeps those of both"));
  }
  return guards;
}

/// Rows that decode within the limits can break one when they are read as text: a line may be too
/// long, or text that the tree only pointed to must be held. Short text cannot do either.
void require_readable_rows(const Workspace& workspace, const Source& source, const Loaded& loaded,
                           std::uint64_t text_length) {
  const Limits& limits = workspace.decoding.limits;
  if (text_length <= std::min(limits.line_length, limits.row_memory / 4)) return;
  const FileResult again = read_back_in_memory(workspace, source, loaded);
  if (again.problems.empty()) return;
  throw Failure("{} cannot be exported, as tor build could not read its rows: {}", source.name,
                again.problems.front().text());
}

}  // namespace

Outcome export_rows(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const ExportOptions& options) {
  StagedFolder staged(options.out);
  const ExportFolder old(workspace, options.out);
  // An earlier export below a PATH is not a source, but any other folder there may hold some.
  Corpus corpus = Corpus::scan(workspace, paths,
                               old.files().empty() ? std::nullopt : std::optional(options.out));
  corpus.refuse_output_over_sources(options.out);
  ExportWriter writer(workspace, old, staged, options.csv);
  const bool overlay = is_overlay(old, corpus);
  // A mod may spell a name otherwise, and still replaces that file.
  const auto lies_over = [](const ExportedFile& file) { return file.over.has_value(); };
  if (overlay || std::ranges::any_of(old.files(), lies_over)) corpus.adopt_spellings(old.names());
  // A build may have fewer files at hand, so what others excuse is marked too.
  GameFiles story(workspace);
  story.add(corpus);
  story.ignore_excuses();
  const std::vector<FileResult> results =
      workspace.workers.map(corpus.sources, [&](const Source& source) {
        const Loaded loaded = load(workspace, source);
        FileResult result = check(workspace, source, loaded);
        if (result.verdict == Verdict::identical) {
          refuse_reserved_name(source.name, loaded.tree->root);
          const Stage stage(workspace.clock(), "lint");
          std::string marks;
          lint_whole(*workspace.registry, source.name, loaded.tree->root, workspace.decoding,
                     {FilesNear(*corpus.disk, source.name), story}, marking_into(marks));
          const auto over = underlying(old.find(source.name), source, loaded.sha256, overlay);
          const Json::Object extra{
              {"location", location_of(source.path)},
              {"findings", marks},
              {"over",
               over ? Json(Json::Object{{"size", over->size}, {"sha256", over->sha256}}) : Json()},
              {"members", member_hashes_json(loaded.tree->root)}};
          require_readable_rows(workspace, source, loaded,
                                writer.add(source, loaded, workspace.decoding, extra));
        }
        return result;
      });

  Outcome outcome = summarise(workspace, corpus, results, options.expected);
  const std::vector<ExportedFile> files = writer.finish(outcome.warnings);
  const Counts counts = Totals(*workspace.registry, results).files;
  if (!workspace.allowed.all) {
    const Stage stage(workspace.clock(), "look for edits");
    append(outcome.guards, edits_at_risk(old, files, results));
  }
  append(outcome.guards, replaced_mods(old, files));
  const bool unexpected = std::ranges::any_of(outcome.problems, [](const Problem& problem) {
    return problem.verdict == verdict::unexpected_count ||
           problem.verdict == verdict::nothing_verified;
  });
  const std::size_t exported =
      workspace.allowed.lifts_all(outcome.guards) && !unexpected ? counts.identical : 0;
  if (exported > 0) {
    const Stage stage(workspace.clock(), "commit");
    sql::Views views = sql::duckdb_views(*workspace.registry, old, files);
    staged.write(std::string(sql::views_name), as_bytes(views.text + seal_of(views.text)));
    append(outcome.warnings, std::move(views.warnings));
    staged.commit();
    if (const auto over = std::ranges::count_if(files, lies_over)) {
      outcome.notes.push_back(
          fmt::format("{} went over files of another folder, so a build counts them as changed",
                      counted(over, "file")));
    }
    outcome.summary.push_back(
        fmt::format("exported {} to {}", counted(exported, "file"), path_text(options.out)));
    if (exported < counts.total()) {
      outcome.summary.back() +=
          fmt::format("; left out {} that did not rebuild", counts.total() - exported);
    }
  } else {
    outcome.summary.emplace_back("nothing was written");
  }
  outcome.json.set("out", options.out.generic_string()).set("exported", exported);
  return outcome;
}

}  // namespace tor
