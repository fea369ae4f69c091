#include "harness/jobs/build/build.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/jobs/build/games_copy.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/archive_sizes.hpp"
#include "harness/store/build_file.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/store/output_folder.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/identity.hpp"

namespace tor {
namespace {

/// A file in memory, and what is to be said of it.
struct Draft {
  OutputFile output;
  CheckedBuild built;
};

class Builder {
 public:
  Builder(const Workspace& workspace, const BuildOptions& options, const ExportFolder& folder)
      : workspace_(workspace), options_(options), folder_(folder), out_(options.out) {
    std::vector<Source> sources;
    for (const ExportedFile& file : folder.files()) {
      if (is_excluded(file.name)) continue;
      const bool lists_sizes = is_size_table(*workspace.registry, file.formats.back(), file.name);
      (lists_sizes ? size_tables_ : files_).push_back(file);
      sources.push_back(
          {.name = file.name, .make = [&] { return build_in_memory(workspace, folder, file); }});
    }
    if (sources.empty())
      throw Failure("--exclude leaves out every file of {}", path_text(folder.path()));
    story_.add(sources);
    if (options.game) story_.add_folder(*options.game);
  }

  std::vector<OutputFile> run() {
    results_ = workspace_.workers.map(files_, [&](const ExportedFile& file) {
      Imported imported = folder_.import(file);
      return finish(file, imported, Neighbours());
    });
    for (const ExportedFile& file : size_tables_) add_exported_table(file);
    for (const auto& format : workspace_.registry->formats()) {
      const bool exported = std::ranges::any_of(size_tables_, [&](const ExportedFile& file) {
        return file.formats.back() == format->name();
      });
      if (!format->info().lists_sizes_of.empty()) account_for_sizes(*format, exported);
    }
    std::ranges::sort(results_, {}, &OutputFile::name);
    return std::move(results_);
  }

  OutputFolder& out() { return out_; }

 private:
  bool is_excluded(std::string_view name) const {
    return workspace_.exclusions->excludes(name, folder_.path().generic_string());
  }

  DecodeOptions decoding_of(const ExportedFile& file) const {
    return with_recorded_options(workspace_.decoding, file.options);
  }

  Underlay underlay() const { return {&earlier_, options_.game ? &game_ : nullptr}; }

  Draft draft(const ExportedFile& file, const Imported& imported, OutputFile output = {}) const {
    CheckedBuild built =
        build_file(imported, decoding_of(file), options_.normalize, workspace_.allowed);
    output.name = file.name;
    output.outer_format = file.formats.front();
    output.problems = std::move(built.problems);
    if (built.bytes) {
      output.size = built.bytes->size();
      output.sha256 = sha256(*built.bytes);
      output.changed = output.sha256 != file.stock().sha256;
      output.resized = output.size != file.stock().size;
    }
    return {std::move(output), std::move(built)};
  }

  /// Builds a file of the export, lints it if it changed, and writes it if it is wanted.
  OutputFile finish(const ExportedFile& file, Imported& imported, const Neighbours& near) {
    Draft made = draft(file, imported, {.updates = imported.updates});
    MemberHashes members;
    if (made.built.bytes && (made.output.changed || options_.game)) {
      const Json manifest = folder_.manifest(file);
      members = as_built(read_member_hashes(manifest), made.built);
      // An inner archive's new table changes its size, which an outer one's may list.
      for (std::uint64_t round = 0; made.built.bytes && round < workspace_.decoding.limits.depth;
           ++round) {
        if (!update_sizes_in_archives(imported, made.built, members, made.output)) break;
        made = draft(file, imported, std::move(made.output));
      }
      if (made.built.bytes && made.output.changed) report_new(file, manifest, imported, near, made);
    }
    if (made.built.bytes && made.output.changed) refuse_excluded_edits(made, members);
    write_if(!options_.changed_only, made);
    if (made.output.written && options_.game)
      check_games_copy(options_, game_, file, made.built.decoded->root, members, made.output);
    return std::move(made.output);
  }

  /// An archive is built whole, so --exclude cannot keep an edit to one of its members out.
  static void refuse_excluded_edits(Draft& made, const MemberHashes& exported) {
    walk(made.built.decoded->root, [&](const Node& node, const Node*) {
      const auto before = node.passed_over ? exported.find(node.entry) : exported.end();
      if (before == exported.end() || before->second.sha256 == sha256(node.source)) return;
      made.output.problems.push_back(
          {made.output.name + node.entry, verdict::refused,
           fmt::format("{} is excluded but was edited, and its archive is built whole; undo the "
                       "edit, or exclude the archive",
                       node.path)});
    });
  }

  /// A file that changed is always written.
  void write_if(bool even_unchanged, Draft& made) {
    OutputFile& output = made.output;
    append(output.guards, std::move(made.built.guards));
    append(output.warnings, std::move(made.built.warnings));
    if (!made.built.bytes) return;
    const Stage stage(workspace_.clock(), "write");
    // An earlier build may have left an edit there that has since been undone.
    output.written = output.changed || even_unchanged || !out_.withdraw(output.name, output.sha256);
    if (!output.written) return;
    refuse_overwriting_source(output.name);
    out_.write(output.name, output.sha256, pieces_of(*made.built.bytes));
  }

  void refuse_overwriting_source(const std::string& name) const {
    const fs::path path = out_.target() / name;
    const bool in_game = options_.game && lies_in(path, *options_.game);
    if (exists(path) && (in_game || folder_.came_from(path))) {
      throw Failure("{} is a source, which must not be overwritten; build into another folder",
                    path_text(options_.out / name));
    }
  }

  void report_new(const ExportedFile& file, const Json& manifest, const Imported& imported,
                  const Neighbours& near, Draft& made) const {
    const Stage stage(workspace_.clock(), "lint");
    const IsKnown was_known = known_by_marks(manifest["findings"].string());
    const auto is_known = [&](std::string_view entry, Rule rule, std::string_view place) {
      return was_known(made.built.exported_entry(entry), rule, place);
    };
    report_new_findings(
        *imported.registry,
        lint_whole(*imported.registry, file.name, made.built.decoded->root, decoding_of(file),
                   {near, story_, /*archives_whole=*/false, underlay().game}, is_known),
        made.output);
  }

  static std::vector<std::string> update_table(Imported& imported, const Neighbours& files) {
    if (!imported.problems.empty()) return {};
    return update_sizes(imported, imported.tree.root.innermost(), files);
  }

  void add_exported_table(const ExportedFile& file) {
    // A table that nobody edited gives way to the game's, to which a patch may have added files.
    const auto games_table = options_.game ? game_.path_of(file.name) : std::nullopt;
    if (games_table && hash_if_game_differs(game_, file) && !file.over &&
        sha256(build_in_memory(workspace_, folder_, file).bytes) == file.sha256) {
      add_table_of_game(*games_table, file.formats.back(), !options_.changed_only);
      return;
    }
    Imported imported = folder_.import(file);
    const InstalledFiles files(results_, file.name, underlay(), &OutputFile::changed, listed_);
    std::vector<std::string> updates = update_table(imported, files);
    results_.push_back(finish(file, imported, files));
    append(results_.back().updates, std::move(updates));
  }

  /// The files of this build, and the members of its archives as they lie once unpacked.
  std::vector<OutputFile> as_installed() {
    std::vector<OutputFile> files;
    for (OutputFile& result : results_) {
      std::vector<std::string> names;
      names.reserve(result.members.size());
      for (const OutputFile& member : result.members) names.push_back(member.name);
      const std::string top = game_prefix(
          names, [&](std::string_view name) { return game_.size_of(name).has_value(); });
      for (OutputFile& member : result.members) {
        member.name = name_below(top, member.name).value_or(member.name);
        if (result.written) files.push_back(member);
      }
    }
    append(files, results_);
    return files;
  }

  /// The path of the table of sizes that `folder` holds, if any.
  std::optional<std::string> table_in(const FolderFiles& folder, const Format& format) const {
    for (const Location& location : workspace_.registry->spec().locations()) {
      if (location.format == format.name() && folder.size_of(location.path)) return location.path;
    }
    return std::nullopt;
  }

  void add_table_of_game(const fs::path& path, std::string_view format, bool even_unchanged) {
    const Source source{path, path.lexically_relative(*options_.game).generic_string()};
    DecodeOptions decoding = without_as(workspace_.decoding);
    decoding.only_format = format;
    Loaded loaded = load(workspace_, source, decoding);
    if (loaded.problem) throw Failure("{}", loaded.problem->text());
    if (!loaded.tree) throw Failure("{}: expected a {}, found other data", path_text(path), format);
    Imported imported{source.name, std::move(*loaded.tree), workspace_.registry.get()};
    imported.problems = refusals_in(imported.tree, path.generic_string());
    // It may be an earlier mod's, so it needs the size of every file that is written.
    const InstalledFiles files(as_installed(), source.name, underlay(), &OutputFile::written,
                               listed_);
    OutputFile output{.updates = update_table(imported, files)};
    const ExportedFile file{.name = source.name,
                            .size = loaded.size,
                            .sha256 = loaded.sha256,
                            .options = Json::Object(),
                            .formats = {std::string(format)}};
    Draft made = draft(file, imported, std::move(output));
    write_if(even_unchanged, made);
    results_.push_back(std::move(made.output));
  }

  void account_for_sizes(const Format& format, bool exported) {
    const std::optional<std::string> games = options_.game ? table_in(game_, format) : std::nullopt;
    const bool takes_games = !exported && games && !is_excluded(*games);
    if (takes_games) add_table_of_game(*game_.path_of(*games), format.name(), false);
    const bool has_table = exported || takes_games;
    const auto stale = [&](std::string entry) {
      if (has_table) return stale_size_of(std::move(entry), format);
      if (options_.game && !games)
        throw Failure("--game {}: found no {} in it", path_text(*options_.game), format.name());
      return stale_size_of(
          std::move(entry),
          fmt::format("this build has no file table ({}) to update; {}", format.name(),
                      games ? "it is excluded" : "name the game's folder with --game"));
    };
    // A table that an earlier build left has the sizes of that build, even of edits now undone.
    const bool leaves_table = !has_table && table_in(earlier_, format);
    for (OutputFile& result : results_) {
      if (leaves_table && earlier_.size_of(result.name).value_or(result.size) != result.size)
        result.resized = !result.sha256.empty();
      if (lacks_listing(result, format, listed_)) result.guards.push_back(stale(result.name));
      for (const OutputFile& member : result.members) {
        if (lacks_listing(member, format, listed_))
          result.guards.push_back(stale(fmt::format("{} in {}", member.name, result.name)));
      }
    }
  }

  const Workspace& workspace_;
  const BuildOptions& options_;
  const ExportFolder& folder_;
  OutputFolder out_;
  FolderFiles earlier_{options_.out};
  FolderFiles game_{options_.game.value_or("")};
  GameFiles story_{workspace_};
  std::vector<ExportedFile> files_;
  std::vector<ExportedFile> size_tables_;  ///< Built last, as they list the sizes of the others.
  std::vector<OutputFile> results_;
  std::set<std::string> listed_;
};

}  // namespace

Outcome build(const Workspace& workspace, const BuildOptions& options) {
  const ExportFolder folder(workspace, options.rows);
  folder.require_usable();
  if (lies_in(options.out, options.rows)) {
    throw Failure("--out {} is inside the export; build into another folder",
                  path_text(options.out));
  }
  if (options.game && !is_directory(*options.game)) {
    throw Failure("--game {}: no such folder", path_text(*options.game));
  }
  Builder builder(workspace, options, folder);
  Outcome outcome{.guards = folder.unlisted()};
  Json::Array files;
  std::size_t changed = 0;
  std::size_t written = 0;
  for (OutputFile& result : builder.run()) {
    append(outcome.problems, std::move(result.problems));
    append(outcome.guards, std::move(result.guards));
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
  append(outcome.guards, builder.out().guards());
  std::vector<std::string> removed(builder.out().removed().begin(), builder.out().removed().end());
  for (const std::string& name : removed)
    outcome.listing.push_back(fmt::format("{:<23}  {}, which is stock again", "removed", name));
  if (!outcome.ok() && !workspace.tables_taken().empty()) {
    outcome.warnings.emplace_back(
        "rows are read with the tables that they were exported with, not those of --docs; export "
        "again to use new names");
  }
  if (workspace.passes(outcome)) {
    const Stage stage(workspace.clock(), "commit");
    builder.out().commit();
    outcome.summary.push_back(fmt::format("built {} in {}: {} changed, {} identical to the source",
                                          counted(written, "file"), path_text(options.out), changed,
                                          written - changed));
    if (!removed.empty()) outcome.summary.back() += fmt::format("; removed {}", removed.size());
  } else {
    outcome.listing.clear();
    files.clear();
    removed.clear();
    outcome.summary.emplace_back("nothing was written");
  }
  outcome.json.set("out", options.out.generic_string())
      .set("built", std::move(files))
      .set("removed", removed);
  return outcome;
}

}  // namespace tor
