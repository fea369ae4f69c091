#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tor {

/// Takes out of a page the table rows that have no markup but simple `code`. They are most of a
/// page, and the Markdown parser would spend most of the program's start on them.
///
/// Each follows another line that starts with `|`. If the parser finds that one to be a row, then
/// so is this, and the lines after it mean the same without it.
class PlainRows {
 public:
  /// `source` has plain line ends, and must outlive this. Without `take`, no row is taken out.
  PlainRows(std::string_view source, bool take);

  /// The page without them.
  const std::string& rest() const { return rest_; }
  std::size_t count() const { return rows_.size(); }

  /// Both take a line of rest(), counted from 1.
  std::size_t line_in_page(std::size_t line) const { return line + rows_before(line); }
  std::span<const std::string_view> after(std::size_t line) const {
    return std::span(rows_).first(rows_before(line + 1)).subspan(rows_before(line));
  }

  /// Those of such a row, in a table of `width` columns.
  static std::vector<std::string> cells_of(std::string_view row, std::size_t width);

 private:
  std::size_t rows_before(std::size_t line) const {
    return line < rows_before_.size() ? rows_before_[line] : rows_.size();
  }

  std::string rest_;
  std::vector<std::string_view> rows_;
  std::vector<std::size_t> rows_before_{0};  ///< By line of rest().
};

}  // namespace tor
