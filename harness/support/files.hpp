#pragma once

#include "harness/support/os/path.hpp"
#include "harness/support/pieces.hpp"

namespace tor {

inline constexpr std::uint64_t longest_document = 512 << 20;

/// For a document that is held whole. Throws Failure if it cannot be read or is longer than `most`.
Bytes read_file(const fs::path& path, std::uint64_t most = longest_document);

/// Throws Failure, now or at any piece, if it cannot be read.
Pieces pieces_of_file(const fs::path& path);

/// Reads `relative`, a path from a stored document. Fails if that, or a link, leads out of
/// `folder`.
Bytes read_inside(const fs::path& folder, std::string_view relative);
Pieces pieces_inside(const fs::path& folder, std::string_view relative);

/// Errors name `shown`, the path that the user knows.
void rename_file(const fs::path& from, const fs::path& to, const fs::path& shown);

/// Replaces a file in one step, making its folder if need be.
void write_file(const fs::path& path, ByteSpan bytes);

/// Whether a stored path is relative and has no empty, "." or ".." part.
bool is_plain_relative(std::string_view path);

/// Fails unless this system can hold each name in `relative`, and would take it for no other.
void require_usable_names(const fs::path& folder, std::string_view relative);

/// Of the link itself, if it is one.
fs::file_status link_status(const fs::path& path);

/// Follows no link. There need be nothing to remove.
void remove_tree(const fs::path& path);

/// Absolute, with links resolved as far as it exists, and no final slash.
fs::path resolved(const fs::path& path);

/// Whether `path` is `folder` or below it. Both must be resolved. This goes by spelling, so
/// what guards a file uses lies_in() instead.
bool is_within(const fs::path& path, const fs::path& folder);

/// For messages: relative to the working folder if it is below that.
std::string shown_path(const fs::path& path);

/// Follows `relative` from `folder`, matching each name in any letter case.
std::optional<fs::path> find_any_case(const fs::path& folder, std::string_view relative);

inline constexpr std::string_view scratch_prefix = ".tor-scratch-";

/// A hidden, unused name beside `path`. Removes those that killed runs left behind.
fs::path scratch_beside(const fs::path& path);

/// Whether this names something that tor is writing, or was when it was killed.
bool is_scratch_name(std::string_view name);

}  // namespace tor
