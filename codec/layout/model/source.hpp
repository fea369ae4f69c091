#pragma once

#include <string>
#include <string_view>

#include "codec/pages/page_table.hpp"

namespace tor::layout {

/// A mistake in one cell. Source::in_cell() adds the file, line and column.
struct CellError {
  std::string message;
};

/// The row of a page that something came from. It is for messages and evidence, not for meaning.
struct Source {
  const PageTable* table = nullptr;
  const PageRow* row = nullptr;
  std::string type_text;  ///< Its Type cell, to quote.

  /// These throw PageError.
  [[noreturn]] void fail(const std::string& message) const { table->fail(*row, message); }
  [[noreturn]] void fail(std::string_view column, const std::string& message) const {
    fail(std::string(column) + ": " + message);
  }

  /// Returns what `work` does, and turns its CellError into a PageError for this column.
  template <class Work>
  auto in_cell(std::string_view column, const Work& work) const {
    try {
      return work();
    } catch (const CellError& error) {
      fail(column, error.message);
    }
  }
};

}  // namespace tor::layout
