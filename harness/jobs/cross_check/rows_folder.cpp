#include "harness/jobs/cross_check/rows_folder.hpp"

#include "codec/core/stored_cells.hpp"
#include "harness/jobs/cross_check/their_rows.hpp"
#include "harness/store/layers.hpp"
#include "harness/support/failure.hpp"

namespace tor::cross {

RowsFolder::RowsFolder(fs::path path) : path_(std::move(path)) {
  if (!is_directory(path_)) throw Failure("--rows {}: no such folder", path_text(path_));
}

std::map<const Node*, std::string> RowsFolder::folders_of(const std::string& file,
                                                          const Node& root) const {
  const auto list = [&](bool with_names) {
    std::vector<std::string> folders;
    write_layers(root, {.hash_parts = false, .for_editing = with_names, .folders = &folders},
                 [](const Node&, const std::string&, const Pieces&) {});
    return folders;
  };
  // Another program need not spell a member's name as an export does: its number is enough.
  const std::vector<std::string> named = list(true);
  const std::vector<std::string> numbered = list(false);
  const std::string top = export_folder_name(file, root) + '/';
  std::map<const Node*, std::string> by_layer;
  walk(root, [&](const Node& node, const Node*) {
    const std::size_t at = by_layer.size();
    by_layer[&node] = top + (is_directory(path_ / (top + named[at])) ? named : numbered)[at];
  });
  return by_layer;
}

void RowsFolder::check(const Subject& subject, const std::string& folder, Results& results) {
  {
    const std::scoped_lock lock(mutex_);
    used_.insert(folder);
  }
  if (!subject.node.refusals.empty()) return;
  std::vector<Problem> problems;
  try {
    problems = compare(subject, folder);
  } catch (const Failure& failure) {
    problems.push_back({subject.name(), verdict::unreadable, failure.what()});
  }
  results.rows.add(problems.empty());
  append(results.problems, std::move(problems));
}

std::vector<Problem> RowsFolder::compare(const Subject& subject, const std::string& folder) const {
  std::list<Bytes> long_cells;
  std::uint64_t room = subject.workspace.decoding.limits.file_size;
  const auto read_long_cell = [&](const std::string& file) -> ByteSpan {
    std::optional<Bytes> bytes =
        joined(pieces_inside(path_, folder + Json(file).plain_path()), room);
    if (!bytes) throw Json::Error{fmt::format("\"{}\" is longer than any entry can be", file)};
    room -= bytes->size();
    return long_cells.emplace_back(std::move(*bytes));
  };
  const auto missing = [&](const std::string& file) {
    return Problem{subject.name(), rows_missing,
                   fmt::format("expected its rows in {}, found no such file",
                               (path_ / file).generic_string())};
  };
  TheirRows rows(subject);
  std::vector<Problem> problems;
  std::string absent = folder;
  bool found_any = false;
  for (const Table& ours : stored_tables(subject.node.content)) {
    const Schema& schema = ours.schema();
    const std::string file = folder + schema.file + (schema.single ? ".json" : ".jsonl");
    if (!exists(path_ / file)) {
      absent = file;
      if (!ours.empty() && !may_be_left_out(schema)) problems.push_back(missing(file));
      continue;
    }
    found_any = true;
    for (Problem& problem :
         rows.read(*rows.table(schema.file), pieces_inside(path_, file), read_long_cell)) {
      problem.file = (path_ / file).generic_string();
      problems.push_back(std::move(problem));
    }
  }
  if (!found_any && problems.empty()) problems.push_back(missing(absent));
  return problems.empty() ? rows.differences() : problems;
}

std::vector<std::string> RowsFolder::unused(const Corpus& corpus, std::string_view format) const {
  std::vector<std::string> warnings;
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(path_)) {
    const std::string folder = item.path().lexically_relative(path_).generic_string();
    if (!folder.ends_with(fmt::format(".{}", format)) || !item.is_directory() ||
        !corpus.covers(folder)) {
      continue;
    }
    const auto inside = used_.lower_bound(folder + '/');
    if (inside != used_.end() && inside->starts_with(folder + '/')) continue;
    warnings.push_back(fmt::format("{}: passed over, as the sources have no such entry",
                                   item.path().generic_string()));
  }
  std::ranges::sort(warnings);
  return warnings;
}

}  // namespace tor::cross
