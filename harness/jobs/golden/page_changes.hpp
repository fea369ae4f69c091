#pragma once

#include "harness/corpus/workspace.hpp"
#include "harness/store/golden/page_record.hpp"

namespace tor {

/// One row of a page, or one whole table, that is not as it was.
struct PageChange {
  enum class Kind {
    edited,
    renamed,      ///< The same number or field has a new name.
    moved,        ///< A name now stands for another number or field.
    passed_over,  ///< The table is no longer taken from its page.
  };

  Kind kind = Kind::edited;
  std::string page;
  std::string what;    ///< "opcode 0x32 changed its operands"
  std::string detail;  ///< The cells, before and after.
  std::string old_name;
  std::string new_name;
  bool shapes_rows = true;
  std::string file;  ///< Where the row is today, or else its table. Empty if that is gone too.
  std::size_t line = 0;

  /// Set for an edit that gives the bytes of an entry that uses it another meaning.
  const PageTable* redefined_table = nullptr;
  const PageRow* redefined_row = nullptr;  ///< Null if the edit bears on the whole table.

  /// With the page and the detail.
  std::string text() const;
  Json json() const;
};

/// A cell that only follows a rename, such as a size that names a renamed count, has not changed.
std::vector<PageChange> changes_since(const PageRecord& before, const Workspace& workspace);

}  // namespace tor
