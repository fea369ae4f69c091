#pragma once

#include "harness/sql/stored_rows.hpp"

namespace tor::sql {

struct KeyColumn {
  int column = 0;
  bool loose = false;  ///< Letter case and final spaces do not count, as some collations want.

  auto operator<=>(const KeyColumn&) const = default;
};

struct IndexedRow {
  std::uint32_t hash = 0;
  std::uint32_t row = 0;

  auto operator<=>(const IndexedRow&) const = default;
};

using FoundRows = std::span<const IndexedRow>;

/// Finds rows by the values of some columns.
class KeyIndex {
 public:
  KeyIndex(const StoredRows& rows, std::vector<KeyColumn> key);

  /// In file order: every row with these values, and now and then another that has their hash.
  FoundRows find(const std::vector<Value>& values) const;

 private:
  std::vector<KeyColumn> key_;
  std::vector<IndexedRow> rows_;
};

/// Finds rows by a range of a column of text.
class TextIndex {
 public:
  TextIndex(const StoredRows& rows, int column);

  FoundRows all() const { return rows_; }

  /// Splits rows of this index into those before `text` and the rest.
  std::pair<FoundRows, FoundRows> split(FoundRows rows, std::string_view text,
                                        bool equal_is_before) const;

 private:
  const StoredRows& stored_;
  int column_;
  std::vector<IndexedRow> rows_;
};

}  // namespace tor::sql
