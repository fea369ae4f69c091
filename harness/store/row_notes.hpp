#pragma once

#include <set>

#include "codec/core/node.hpp"
#include "harness/support/pieces.hpp"

/// An export writes the layout notes of a row, such as a departure from a `usually` value, in that
/// row's own line: `{"row":1,"value":6,"_notes":{"item.flag":{"length":1,"hex":"00"}}}`. So they
/// follow the line when it is moved, renumbered, copied or removed.
namespace tor {

inline constexpr std::string_view row_notes_key = "_notes";

/// What a row's notes are filed under: its key, the number of its member, or else its place in the
/// table.
std::optional<Cell> note_index(const Table& table, std::size_t row);

/// Whether its rows can have notes. Those of a single row stay in the manifest.
bool has_row_notes(const Schema& schema);

/// Adds the notes of each row to `lines`, the text of `table`, and adds their names to `written`.
Pieces with_row_notes(Pieces lines, const Table& table, const Content& content,
                      std::set<KeptName>& written);

/// Gives `node` the notes that `json`, the value of the key above, holds for a row. Throws
/// Json::Error.
void add_row_notes(std::string_view json, const Table& table, std::size_t row, Node& node,
                   Tree& tree);

}  // namespace tor
