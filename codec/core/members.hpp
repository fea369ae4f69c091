#pragma once

#include "codec/core/node.hpp"

/// Which row of an archive holds which inner entry. Not installed.
namespace tor {

/// A cell of one of Schema::entry_columns.
struct MemberRow {
  const Table* table = nullptr;
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t number = 0;
};

/// The number in such a cell. Null means no entry in a page's row, whose field may be absent, and
/// the row's own number in any other.
std::optional<std::size_t> member_number(const Table& table, std::size_t row, std::size_t column);

/// Each cell that names an entry.
std::vector<MemberRow> member_rows(const Content& content);

/// Whether its rows say which entries it holds, so that an edit can add, remove and move them.
bool lists_members(const Format& format);

/// Carried bytes that an archive keeps for a member whose compression it cannot undo, so that the
/// member's own bytes are not its content. They start with the content's size, as a u64.
inline constexpr std::string_view still_compressed = "still_compressed";

/// That size, if it is such a member.
std::optional<std::uint64_t> size_if_still_compressed(const Node& archive, const Node& member);

/// Gives each entry of a decoded layer the name that its row has for it, if it has none yet, and
/// adds that name to the entry's refusals.
void name_members(Node& node);

}  // namespace tor
