#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tor {

/// A Markdown page.
struct PageText {
  std::string name;  ///< "invk"
  std::string file;  ///< For messages.
  std::string text;
};

/// A mistake in a recognised table. what() starts with the file and line.
class PageError : public std::runtime_error {
 public:
  PageError(const std::string& in_file, std::size_t at_line, const std::string& message)
      : std::runtime_error(in_file + ':' + std::to_string(at_line) + ": " + message) {}
};

/// How a kind of table is recognised. Column names match in any letter case.
struct TableKind {
  std::string_view page;  ///< Empty for every page.
  std::string_view name;
  /// The first must be the table's first column; the others may be anywhere.
  std::vector<std::string_view> columns;
  /// Other columns that the program reads. All the rest are prose, which changes no hash.
  std::vector<std::string_view> optional_columns;
  /// Each heading has a table of its own. Otherwise a page's tables of this kind are one list.
  bool per_heading = false;
  bool makes_claims = true;  ///< Its rows should have a Confidence and a Source.
  bool drives_codec = true;  ///< Exports keep a copy of it.
};

struct PageRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< Plain text, without the Markdown.
};

/// What a paragraph such as "Byte order: big" says.
struct PageSetting {
  std::string value;
  std::size_t line = 0;

  bool operator==(const PageSetting& other) const { return value == other.value; }
};

/// By their labels, without the colon.
using PageSettings = std::map<std::string, PageSetting, std::less<>>;

namespace setting {
inline constexpr std::string_view byte_order = "Byte order";
inline constexpr std::string_view bit_order = "Bit order";
inline constexpr std::string_view encoding = "Encoding";
inline constexpr std::string_view takes = "Takes";
inline constexpr std::string_view otherwise = "Otherwise";
}  // namespace setting

struct PageTable {
  std::string page;
  std::string file;
  std::size_t line = 0;
  std::string heading;
  std::string build;  ///< From the last "Build: `name`" paragraph under its heading, or the title.
  std::vector<std::string> columns;
  std::vector<PageRow> rows;
  TableKind kind;
  bool outside = false;   ///< It came from --docs or an export, not from the program.
  bool restated = false;  ///< It is outside, but drives the codec as the built-in one does.
  bool added = false;     ///< It is outside, and replaces no built-in one.
  bool big_endian =
      false;  ///< Its own byte order or else the page's, if that is not from the data.
  std::size_t padded_to = 0;  ///< Of a root, from the paragraph "Padded in packs to: 16".

  /// Of a root: a line of its page that says "Byte order: big" where that does not count, or 0.
  std::size_t stray_byte_order = 0;

  PageSettings settings;       ///< Its own, which also hold for the records inside it.
  PageSettings page_settings;  ///< For where neither it nor a record around it has its own.

  bool has(std::string_view column) const;

  /// Empty if the table has no such column.
  std::string_view cell(const PageRow& row, std::string_view column) const;

  // These fail() unless the cell is what they ask for.
  std::uint64_t number(const PageRow& row, std::string_view column, std::uint64_t most) const;
  std::string identifier(const PageRow& row, std::string_view column) const;

  [[noreturn]] void fail(const PageRow& row, const std::string& message) const;
};

/// Whether a Type cell can name it: a record, or a table of cases, of names or of letters.
bool is_layout_table(const PageTable& table);

/// Whether it has the columns of a record that leaves out Offset or Size.
bool is_short_record(const PageTable& table);

/// Every table of a page, recognised or not. Lines that look like stray rows add to `warnings`.
std::vector<PageTable> parse_tables(const PageText& page, std::vector<std::string>& warnings);

}  // namespace tor
