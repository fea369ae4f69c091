#pragma once

#include "harness/jobs/cross_check/results.hpp"
#include "harness/store/rows_text.hpp"

namespace tor::cross {

/// Whether its rows only say where tor found things, so that another codec need not give them.
bool may_be_left_out(const Schema& schema);

/// The rows that another codec gave for one entry, in tables like tor's own.
class TheirRows {
 public:
  explicit TheirRows(const Subject& subject);

  /// By the stem of its file in an export. Null if the entry has none such.
  Table* table(std::string_view stem);

  /// Reads `text` into one of the tables. Its problems have a line but no file.
  std::vector<Problem> read(Table& table, Pieces text, const LongCellSource& long_cell = {});

  /// How they differ from tor's, with tor's value first. A cell that only says where a row was
  /// found may be null, unless it says which row is the parent.
  std::vector<Problem> differences() const;

 private:
  const Subject& subject_;
  Node node_;
};

}  // namespace tor::cross
