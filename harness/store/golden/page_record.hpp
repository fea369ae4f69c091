#pragma once

#include <optional>
#include <string>
#include <vector>

#include "codec/core/registry.hpp"
#include "harness/support/json.hpp"

namespace tor {

enum class TableOrigin {
  built_in,
  outside,   ///< From --docs.
  restated,  ///< From --docs, but it said what the built-in one said.
};

/// A table of a page, with only the cells that the program reads.
struct TableRecord {
  std::string kind;
  std::string heading;  ///< Empty for a kind of which a page has one list.
  bool big_endian = false;
  std::size_t padded_to = 0;
  PageSettings settings;  ///< These two as PageTable has them.
  PageSettings page_settings;
  bool shapes_rows = false;           ///< It can change what an entry decodes to.
  std::optional<TableOrigin> origin;  ///< If it is known.
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  const PageTable* source = nullptr;  ///< Null if it was read from a golden set.

  /// Empty if there is no such column.
  std::string_view cell(std::size_t row, std::string_view column) const;
};

/// What the program reads of one page. That is no game content.
struct PageRecord {
  std::string page;
  std::vector<TableRecord> tables;
  bool codec_only = false;  ///< Only the tables that drive the codec are known.

  static PageRecord of(const Spec& spec, std::string_view page, bool codec_only = false);

  /// Throws Json::Error.
  static PageRecord read(std::string page, const Json& stored);
  Json json() const;

  /// The tables that drive the codec, as a page that a Registry can load. Empty if there are none.
  std::string codec_text() const;
};

/// The pages that a format reads, its own first. None for carried bytes.
std::vector<std::string_view> pages_read_by(const Format& format);

}  // namespace tor
