#include "harness/jobs/build/build.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "harness/jobs/build/built_files.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/build_file.hpp"
#include "harness/store/export_folder.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/identity.hpp"

namespace tor {
namespace {

class Builder {
 public:
  Builder(const Workspace& workspace, const BuildOptions& options, const ExportFolder& folder)
      : workspace_(workspace), options_(options), folder_(folder), staged_(options.out) {}

  std::vector<BuildResult> run() {
    std::vector<ExportedFile> files;
    std::vector<ExportedFile> size_tables;
    for (const ExportedFile& file : folder_.files()) {
      const Format* format = workspace_.registry->find(file.formats.back());
      const bool lists_sizes = format != nullptr && !format->info().lists_sizes_of.empty();
      (lists_sizes ? size_tables : files).push_back(file);
    }

    results_ = workspace_.workers.map(
        files, [&](const ExportedFile& file) { return finish(file, folder_.import(file)); });
    for (const ExportedFile& file : size_tables) add_size_table(file, folder_.import(file));
    for (const auto& format : workspace_.registry->formats()) {
      const bool exported = std::ranges::any_of(size_tables, [&](const ExportedFile& file) {
        return file.formats.back() == format->name();
      });
      if (!format->info().lists_sizes_of.empty()) account_for_sizes(*format, exported);
    }
    std::ranges::sort(results_, {}, &BuildResult::name);
    return std::move(results_);
  }

  void commit() { staged_.commit(); }

 private:
  BuildResult finish(const ExportedFile& file, const Imported& imported,
                     const Neighbours& files = Neighbours(), bool in_game = false) {
    const DecodeOptions decoding = with_recorded_options(workspace_.decoding, file.options);
    BuiltFile built = build_file(imported, decoding, options_.normalize);
    BuildResult result{.name = file.name,
                       .outer_format = file.formats.front(),
                       .problems = std::move(built.problems),
                       .warnings = std::move(built.warnings)};
    if (!built.bytes) return result;
    result.size = built.bytes->size();
    result.sha256 = sha256(*built.bytes);
    result.changed = result.sha256 != file.sha256;
    result.resized = result.size != file.size;
    if (result.changed && !in_game) {
      const Stage stage(workspace_.clock(), "lint");
      report_new(file,
                 lint_whole(*imported.registry, file.name, built.decoded->root, decoding, files),
                 result);
    }
    // An earlier build may have left an edit there that has since been undone.
    const fs::path earlier = staged_.target() / file.name;
    result.written = result.changed || !(options_.changed_only || in_game) ||
                     (is_regular_file(earlier) && digest_file(earlier) != result.sha256);
    if (result.written) {
      const Stage stage(workspace_.clock(), "write");
      refuse_overwriting_source(file.name);
      staged_.write(file.name, *built.bytes);
    }
    return result;
  }

  void refuse_overwriting_source(const std::string& name) const {
    const fs::path path = staged_.target() / name;
    const bool in_game = options_.game && lies_in(path, *options_.game);
    if (exists(path) && (in_game || folder_.came_from(path))) {
      throw Failure("{} is a source, which must not be overwritten; build into another folder",
                    (options_.out / name).string());
    }
  }

  void report_new(const ExportedFile& file, std::vector<EntryFinding> findings,
                  BuildResult& result) const {
    const Json manifest = folder_.manifest(file);
    const Json* marks = manifest.find("findings");
    for (const auto& [entry, finding] :
         findings_beyond(marks != nullptr ? marks->string() : "", std::move(findings))) {
      Problem problem{.entry = file.name + entry,
                      .verdict = verdict::refused,
                      .message = finding.message,
                      .rule = finding.rule,
                      .place = finding.place};
      if (finding.breaks_game && !options_.force) {
        problem.message += "; this would break the game, but --force builds it";
        result.problems.push_back(std::move(problem));
      } else {
        result.warnings.push_back(problem.text());
      }
    }
  }

  void add_size_table(const ExportedFile& file, Imported imported, bool in_game = false) {
    const BuiltFiles files(results_, file.name, options_, in_game, listed_);
    std::vector<std::string> updates;
    if (imported.problems.empty()) {
      Node& table = imported.tree.root.innermost();
      try {
        updates = table.format->after_build(table.content, files);
      } catch (const RowError& error) {
        imported.problems.push_back(imported.locate(table, error));
      }
    }
    BuildResult result = finish(file, imported, files, in_game);
    result.updates = std::move(updates);
    results_.push_back(std::move(result));
  }

  /// Updates the game's own table, and says whether it has one.
  bool add_game_table(const Format& format) {
    for (const Location& location : workspace_.registry->spec().locations()) {
      const auto path = find_any_case(*options_.game, location.path);
      if (location.format != format.name() || !path) continue;
      const Source source{*path, path->lexically_relative(*options_.game).generic_string()};
      DecodeOptions decoding = workspace_.decoding;
      decoding.only_format = format.name();
      Loaded loaded = load(workspace_, source, decoding);
      if (loaded.problem) throw Failure("{}", loaded.problem->text());
      if (!loaded.tree)
        throw Failure("{}: expected a {}, found other data", path->string(), format.name());
      Imported imported{source.name, std::move(*loaded.tree), workspace_.registry.get()};
      imported.problems = refusals_in(imported.tree, path->generic_string());
      add_size_table({.name = source.name,
                      .size = loaded.size,
                      .sha256 = loaded.sha256,
                      .options = Json::Object(),
                      .formats = {std::string(format.name())}},
                     std::move(imported), true);
      return true;
    }
    return false;
  }

  void account_for_sizes(const Format& format, bool exported) {
    const auto needs_listing = [&](const BuildResult& result) {
      return result.resized && !listed_.contains(lower(result.name)) &&
             std::ranges::count(format.info().lists_sizes_of, result.outer_format) > 0;
    };
    if (!exported && options_.game && !add_game_table(format) &&
        std::ranges::any_of(results_, needs_listing)) {
      throw Failure("--game {}: found no {} in it", options_.game->string(), format.name());
    }
    for (BuildResult& result : results_) {
      if (!needs_listing(result)) continue;
      result.warnings.push_back(
          exported || options_.game
              ? fmt::format("{}: its size changed, but the {} does not list it", result.name,
                            format.name())
              : fmt::format(
                    "{}: its size changed, but the export holds no file table ({}) to update; "
                    "name the game's folder with --game",
                    result.name, format.name()));
    }
  }

  const Workspace& workspace_;
  const BuildOptions& options_;
  const ExportFolder& folder_;
  StagedFolder staged_;
  std::vector<BuildResult> results_;
  std::set<std::string> listed_;
};

}  // namespace

Outcome build(const Workspace& workspace, const BuildOptions& options) {
  const ExportFolder folder(workspace, options.rows);
  folder.require_usable();
  if (lies_in(options.out, options.rows)) {
    throw Failure("--out {} is inside the export; build into another folder", options.out.string());
  }
  if (options.game && !is_directory(*options.game)) {
    throw Failure("--game {}: no such folder", options.game->string());
  }
  Builder builder(workspace, options, folder);
  Outcome outcome{.warnings = folder.warnings()};
  Json::Array files;
  std::size_t changed = 0;
  std::size_t written = 0;
  for (BuildResult& result : builder.run()) {
    append(outcome.problems, std::move(result.problems));
    append(outcome.warnings, std::move(result.warnings));
    if (!result.written) continue;
    ++written;
    changed += result.changed ? 1 : 0;
    outcome.listing.push_back(fmt::format(
        "{:<9}  {:.12}  {}", result.changed ? "changed" : "identical", result.sha256, result.name));
    for (const std::string& update : result.updates) outcome.listing.push_back("  " + update);
    files.emplace_back(Json::Object{{"path", result.name},
                                    {"size", result.size},
                                    {"sha256", result.sha256},
                                    {"changed", result.changed}});
  }
  if (!outcome.ok() && !workspace.tables_taken().empty()) {
    outcome.warnings.emplace_back(
        "rows are read with the tables that they were exported with, not those of --docs; export "
        "again to use new names");
  }
  if (outcome.ok()) {
    const Stage stage(workspace.clock(), "commit");
    builder.commit();
    outcome.summary.push_back(fmt::format("built {} in {}: {} changed, {} identical to the source",
                                          counted(written, "file"), options.out.string(), changed,
                                          written - changed));
  } else {
    outcome.listing.clear();
    files.clear();
    outcome.summary.emplace_back("nothing was written");
  }
  outcome.json.set("out", options.out.generic_string()).set("built", std::move(files));
  return outcome;
}

}  // namespace tor
