#include "harness/support/files.hpp"

#include <atomic>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"
#include "harness/support/os/system.hpp"

namespace tor {
namespace {

fs::path path_inside(const fs::path& folder, std::string_view relative) {
  if (!is_plain_relative(relative) || !is_within(resolved(folder / relative), resolved(folder))) {
    throw Failure("\"{}\" leads outside {}", relative, path_text(folder));
  }
  require_usable_names(folder, relative);
  return folder / relative;
}

}  // namespace

Bytes read_file(const fs::path& path, std::uint64_t most) {
  os::InputFile file(path);
  if (file.size() > most) {
    throw Failure("{}: expected at most {} bytes, found {}", path_text(path), most, file.size());
  }
  Bytes bytes;
  bytes.extend(file.size());
  file.read(bytes);
  return bytes;
}

Pieces pieces_of_file(const fs::path& path) {
  const auto file = std::make_shared<os::InputFile>(path);
  return [file, left = file->size(), piece = Bytes()]() mutable -> ByteSpan {
    piece.truncate(0);
    if (left == 0) return {};
    piece.extend(std::min<std::uint64_t>(left, piece_size));
    file->read(piece);
    left -= piece.size();
    return piece;
  };
}

Bytes read_inside(const fs::path& folder, std::string_view relative) {
  return read_file(path_inside(folder, relative));
}

Pieces pieces_inside(const fs::path& folder, std::string_view relative) {
  return pieces_of_file(path_inside(folder, relative));
}

void rename_file(const fs::path& from, const fs::path& to, const fs::path& shown) {
  std::error_code error;
  os::rename(from, to, error);
  if (error) throw Failure("{}: cannot write: {}", path_text(shown), error.message());
}

void write_file(const fs::path& path, ByteSpan bytes) {
  const fs::path target = resolved(path);
  if (exists(target) && !is_regular_file(target)) {
    throw Failure("{}: cannot write: it is not a regular file", path_text(path));
  }
  create_directories(target.parent_path());
  const fs::path scratch = scratch_beside(target);
  try {
    os::write_new_file(scratch, pieces_of(bytes), path);
    os::flush_to_disk(scratch);
    rename_file(scratch, target, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(scratch, ignored);
    throw;
  }
}

bool is_plain_relative(std::string_view path) {
  const fs::path parsed(path);
  const std::string wrapped = "/" + path_text(parsed) + "/";
  return path.find('\0') == path.npos && !parsed.has_root_path() &&
         std::ranges::none_of(std::initializer_list<const char*>{"//", "/./", "/../"},
                              [&](const char* part) { return wrapped.find(part) != wrapped.npos; });
}

void require_usable_names(const fs::path& folder, std::string_view relative) {
  for (std::string_view rest = relative; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    const std::string fault = name == "." || name == ".." ? "" : os::fault_in_name(name);
    if (!fault.empty()) throw Failure("{}{}: {}", path_text(folder / ""), relative, fault);
  }
}

fs::file_status link_status(const fs::path& path) {
  std::error_code error;
  const fs::file_status kind = os::link_status(path, error);
  if (!status_known(kind)) throw Failure("{}: {}", path_text(path), error.message());
  return kind;
}

void remove_tree(const fs::path& path) {
  std::error_code error;
  os::remove_tree(path, error);
  if (error) throw Failure("{}: cannot remove: {}", path_text(path), error.message());
}

fs::path resolved(const fs::path& path) {
  if (path.empty()) throw Failure("expected a path, found an empty argument");
  std::error_code error;
  const fs::path whole = os::real_path(path, error);
  if (error) throw Failure("{}: {}", path_text(path), error.message());
  return whole.has_filename() ? whole : whole.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::string shown_path(const fs::path& path) {
  const fs::path here = fs::current_path();
  return path_text(is_within(path, here) ? path.lexically_relative(here) : path);
}

std::optional<fs::path> find_any_case(const fs::path& folder, std::string_view relative) {
  if (!is_plain_relative(relative)) return std::nullopt;
  std::error_code error;
  if (exists(folder / relative, error)) return folder / relative;
  const std::size_t slash = relative.find('/');
  std::optional<fs::path> best;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    if (!equal_any_case(path_text(item->path().filename()), relative.substr(0, slash))) continue;
    const auto found = slash == relative.npos ? std::optional(item->path())
                                              : find_any_case(*item, relative.substr(slash + 1));
    if (found && (!best || *found < *best)) best = found;
  }
  return best;
}

fs::path scratch_beside(const fs::path& path) {
  std::error_code error;
  for (fs::directory_iterator item(path.parent_path(), error);
       !error && item != fs::directory_iterator(); item.increment(error)) {
    const std::string name = path_text(item->path().filename());
    if (!is_scratch_name(name)) continue;
    const std::string_view rest = std::string_view(name).substr(scratch_prefix.size());
    const auto owner = parse_number(rest.substr(0, rest.find('-')));
    std::error_code ignored;
    if (owner && !os::process_is_running(static_cast<long>(*owner)))
      os::remove_tree(*item, ignored);
  }
  static std::atomic<unsigned> serial = 0;
  while (true) {
    fs::path scratch =
        path.parent_path() / fmt::format("{}{}-{}", scratch_prefix, os::process_id(), serial++);
    if (!exists(os::link_status(scratch, error))) return scratch;
  }
}

bool is_scratch_name(std::string_view name) {
  return name.starts_with(scratch_prefix);
}

}  // namespace tor
