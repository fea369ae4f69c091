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

/// The value of the key above, for each row that has notes. Adds their names to `written`.
std::map<std::size_t, std::string> notes_by_row(const Table& table, const Content& content,
                                                std::set<KeptName>& written);

/// Adds those to `lines`, the JSON Lines of the table.
Pieces with_row_notes(Pieces lines, std::map<std::size_t, std::string> by_row);

/// Gives `node` the notes that `json`, the value of the key above, holds for a row. Throws
/// Json::Error.
void add_row_notes(std::string_view json, const Table& table, std::size_t row, Node& node,
                   Tree& tree);

}  // namespace tor
