#pragma once

#include "codec/core/format.hpp"

namespace tor::cross {

/// What one --edit names, or one of the things that `--edit all` stands for.
struct EditTarget {
  enum class Kind {
    rows,     ///< Of a table, which are added, removed and moved.
    cells,    ///< Of a column.
    entries,  ///< The bytes of the nested entries that a column holds, or else of all.
  };

  std::string name;  ///< "png_text" or "png_text.keyword".
  Kind kind = Kind::rows;
  const Schema* schema = nullptr;  ///< Null for nested entries that no column holds.
  std::size_t column = 0;
  bool named = false;  ///< The user named it, so each of its edits must be accepted.
};

/// All that can be edited in a format. Its nested entries are called `entry_field` if no column
/// holds them.
std::vector<EditTarget> editable_in(const Format& format, std::string_view entry_field);

/// Those that the values of --edit stand for. Throws Failure, with the reason, for any other name.
std::vector<EditTarget> choose_targets(const Format& format, std::vector<EditTarget> editable,
                                       const std::vector<std::string>& names);

/// A row in which a target can be edited.
struct EditSite {
  const Node* node = nullptr;
  const Table* table = nullptr;  ///< Null for a nested entry that no column holds.
  std::size_t row = 0;
  const Node* entry = nullptr;  ///< For Kind::entries.
};

/// Calls `visit` for each site in a file, in order, until it returns false.
void visit_sites(const Format& format, const EditTarget& target, const Node& root,
                 const std::function<bool(const EditSite&)>& visit);

}  // namespace tor::cross
