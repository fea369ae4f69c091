#include "harness/support/commit.hpp"

#include <ranges>

#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/json.hpp"
#include "harness/support/log.hpp"
#include "harness/support/os/files.hpp"

namespace tor {
namespace {

constexpr std::int64_t journal_format_version = 1;

struct Step {
  std::string path;
  bool removes = false;
  std::string before;  ///< The fingerprint of what is to be replaced or removed.
};

fs::path journal_of(const fs::path& folder) {
  return stage_of(folder) / "journal";
}

/// Of the folders from `root` down to the file `relative`, the first that is not a real folder.
std::optional<fs::path> first_gap(const fs::path& root, const fs::path& relative) {
  fs::path way;
  for (const fs::path& name : relative.parent_path()) {
    way /= name;
    if (!is_directory(link_status(root / way))) return way;
  }
  return std::nullopt;
}

/// Fails unless the file can be renamed into place, without following a link out of the folder.
void check_place(const fs::path& folder, const fs::path& relative) {
  const std::optional<fs::path> gap = first_gap(folder, relative);
  const fs::path place = folder / gap.value_or(relative);
  const fs::file_status status = link_status(place);
  if (gap && exists(status)) {
    throw Failure("{}: cannot write: expected a folder, found a {}", path_text(place),
                  is_symlink(status) ? "link, which could lead outside it" : "file");
  }
  if (is_directory(status))
    throw Failure("{}: cannot write: a folder is in the way", path_text(place));
}

/// Renames, which can be taken back.
class Mover {
 public:
  explicit Mover(const fs::path& folder) : folder_(folder), old_(stage_of(folder) / "old") {}

  void carry_out(const std::vector<Step>& steps) {
    remove_tree(old_);
    create_directory(old_);
    for (const Step& step : steps) step.removes ? take_out(step) : put_in(step);
    for (const fs::path& changed : changed_folders_) os::flush_to_disk(changed);
  }

  /// False if that failed too. After each rename, carry_out() could still finish the commit.
  bool undo() const {
    std::error_code error;
    for (const auto& [from, to] : std::views::reverse(moves_)) {
      os::rename(to, from, error);
      if (error) return false;
    }
    return true;
  }

 private:
  void take_out(const Step& step) {
    const fs::path path = folder_ / step.path;
    if (first_gap(folder_, step.path) || !exists(link_status(path)) || is_edited(step)) return;
    move(path, spare_name());
    changed_folders_.insert(path.parent_path());
  }

  void put_in(const Step& step) {
    const fs::path staged = staged_path(folder_, step.path);
    if (!exists(link_status(staged))) return;
    if (first_gap(folder_, staged.lexically_relative(folder_))) {
      throw Failure("{}: expected a file, found a link on the way to it", path_text(staged));
    }
    check_place(folder_, step.path);
    // A folder that is new goes in whole, with the files of later steps.
    const std::string moved = first_gap(folder_, step.path).value_or(step.path).generic_string();
    const fs::path place = folder_ / moved;
    if (exists(link_status(place))) {
      if (is_edited(step)) return;
      keep_old(place);
    }
    move(staged_path(folder_, moved), place);
    changed_folders_.insert(place.parent_path());
  }

  bool is_edited(const Step& step) const {
    if (fingerprint(folder_ / step.path) == step.before) return false;
    log::warning(fmt::format("{}: it was changed after the run that would have {} it, and is kept",
                             path_text(folder_ / step.path),
                             step.removes ? "removed" : "replaced"));
    return true;
  }

  /// By a second link where there are such, so that the name is never without a file.
  void keep_old(const fs::path& path) {
    const fs::path spare = spare_name();
    std::error_code no_links;
    create_hard_link(path, spare, no_links);
    if (no_links) return move(path, spare);
    moves_.emplace_back(path, spare);
  }

  fs::path spare_name() const { return old_ / std::to_string(moves_.size()); }

  void move(const fs::path& from, const fs::path& to) {
    rename_file(from, to, to.parent_path() == old_ ? from : to);
    moves_.emplace_back(from, to);
  }

  const fs::path& folder_;
  fs::path old_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
  std::set<fs::path> changed_folders_;
};

/// Removes the folders that the steps left empty, and then the journal.
void conclude(const fs::path& folder, const std::vector<Step>& steps) {
  const std::optional<os::FileId> working_folder = os::id_of(".");
  for (const Step& step : steps) {
    if (!step.removes || first_gap(folder, step.path)) continue;
    std::error_code not_empty;
    fs::path way = fs::path(step.path).parent_path();
    while (!way.empty() && os::id_of(folder / way) != working_folder &&
           fs::remove(folder / way, not_empty)) {
      way = way.parent_path();
    }
  }
  fs::remove(journal_of(folder));
}

std::string journal_text(const std::vector<Step>& steps) {
  Json::Array list;
  list.reserve(steps.size());
  for (const Step& step : steps) {
    list.emplace_back(Json::Object{
        {"path", Json::exact_text(step.path)}, {"removes", step.removes}, {"before", step.before}});
  }
  return Json(Json::Object{{"format_version", journal_format_version}, {"steps", std::move(list)}})
      .dump(2);
}

std::vector<Step> read_journal(const fs::path& folder) {
  try {
    const Json journal = Json::parse(as_text(read_file(journal_of(folder))));
    journal.require_version(journal_format_version);
    std::vector<Step> steps;
    for (const Json& step : journal["steps"].array()) {
      require_usable_names(folder, step["path"].plain_path());
      steps.push_back(
          {step["path"].plain_path(), step["removes"].boolean(), step["before"].string()});
    }
    return steps;
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(path_text(journal_of(folder))));
  }
}

}  // namespace

std::string fingerprint(const fs::path& path) {
  const fs::file_status status = link_status(path);
  if (is_regular_file(status)) return digest_pieces("sha256", pieces_of_file(path));
  return !exists(status) ? "" : is_directory(status) ? "folder" : "special";
}

fs::path stage_of(const fs::path& folder) {
  return folder / fmt::format("{}stage", scratch_prefix);
}

fs::path staged_path(const fs::path& folder, const std::string& relative) {
  return stage_of(folder) / "new" / relative;
}

void commit_files(const fs::path& folder, const std::set<std::string>& written,
                  const std::set<std::string>& dropped, std::int64_t began) {
  std::vector<Step> steps;
  for (const std::string& path : written) {
    check_place(folder, path);
    steps.push_back({path, false, fingerprint(folder / path)});
  }
  for (const std::string& path : dropped) {
    if (first_gap(folder, path) || is_directory(link_status(folder / path))) continue;
    steps.push_back({path, true, fingerprint(folder / path)});
  }
  if (steps.empty()) return;
  for (const Step& step : steps) os::require_replaceable(folder / step.path);
  const fs::path draft = stage_of(folder) / "draft";
  os::write_new_file(draft, pieces_of(as_bytes(journal_text(steps))), folder);
  os::flush_tree(stage_of(folder));

  // A time in the future is a wrong clock's, and would refuse every run.
  os::append_to_file(draft, as_bytes("\n"));
  const std::int64_t now = os::change_time(draft);
  for (const Step& step : steps) {
    const std::int64_t changed = step.before.empty() ? began : os::change_time(folder / step.path);
    if (changed <= began || changed > now) continue;
    throw Failure("{} was changed during this run, so nothing was written; run it again",
                  path_text(folder / step.path));
  }

  Mover mover(folder);
  try {
    rename_file(draft, journal_of(folder), folder);
    os::flush_to_disk(stage_of(folder));
    mover.carry_out(steps);
  } catch (...) {
    if (mover.undo()) {
      fs::remove(journal_of(folder));
    } else {
      log::warning(fmt::format("{}: it is partly written; the next run that uses it finishes that",
                               path_text(folder)));
    }
    throw;
  }
  conclude(folder, steps);
}

bool has_unfinished_commit(const fs::path& folder) {
  std::error_code error;
  return is_directory(os::link_status(stage_of(folder), error)) &&
         exists(journal_of(folder), error);
}

void finish_commit(const fs::path& folder) {
  if (!has_unfinished_commit(folder)) return;
  log::warning(
      fmt::format("{}: finishing what an interrupted run began to write", path_text(folder)));
  const std::vector<Step> steps = read_journal(folder);
  Mover(folder).carry_out(steps);
  conclude(folder, steps);
  remove_tree(stage_of(folder));
}

}  // namespace tor
