#pragma once

#include <list>

#include "codec/pages/page_table.hpp"

namespace tor {

/// Whether one would replace the other: a page has one table of a kind, or one to a heading.
bool same_slot(const PageTable& a, const PageTable& b);

/// Reads the tables of a page and gives each its kind. Those that are one list are joined.
class TableRecogniser {
 public:
  /// The arguments are those of Spec, and must outlive this.
  TableRecogniser(std::vector<TableKind> format_kinds, const std::vector<PageText>& outside,
                  const std::vector<std::string_view>& coded);

  /// Its tables of no kind are prose. So is any later outside table with their columns.
  std::vector<PageTable> read_built_in(const PageText& page, std::vector<std::string>& warnings);

  /// Warns of each table that is passed over, and says which of `built_in` it may have been meant
  /// to replace. A table whose first column has no title is plainly prose.
  std::vector<PageTable> read_outside(const PageText& page, const std::list<PageTable>& built_in,
                                      std::vector<std::string>& warnings);

 private:
  /// The tables of no kind go to `unknown`.
  std::vector<PageTable> read(const PageText& page, std::vector<std::string>& warnings,
                              std::vector<PageTable>& unknown);

  /// Whether a table with no Offset or no Size is a record, and not prose.
  bool is_record_in_use(const PageTable& table, const std::vector<PageTable>& of_its_page);

  std::vector<TableKind> kinds_;
  const std::vector<PageText>& outside_;
  const std::vector<std::string_view>& coded_;
  std::vector<PageTable> prose_;
  std::size_t pages_parsed_ = 0;
  std::vector<PageTable> outside_tables_;  ///< Of the first `pages_parsed_` outside pages.
};

}  // namespace tor
