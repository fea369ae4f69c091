#pragma once

#include "codec/formats/task/flags.hpp"

namespace tor::pgrs {

/// The `next_if_type` of a row whose `next_if_target` is the id of an invk child.
inline constexpr Cell asks_invk = 4;

const FormatInfo& info();

/// Rows out of order or repeated, and ids, scenes and flags that the game lacks.
std::vector<Finding> lint_rows(const Surroundings& around);

/// The `next_if` cells of a row.
struct Branch {
  Cell type = 0;
  Cell target = 0;
  Cell cmp = 0;
  Cell value = 0;

  /// The kind of flag that it tests, if it tests one.
  std::optional<task::FlagKind> flag_kind() const;
};

/// Reads them from rows of one schema.
class Branches {
 public:
  explicit Branches(const Schema& schema);

  /// Nothing if the row always goes on, or a page has renamed one of the fields.
  std::optional<Branch> of(ConstRow row) const;

 private:
  std::vector<std::size_t> columns_;
};

/// "next_if: global_flag[5] == 1". Empty for a row with no branch.
std::string branch_of(const Table& rows, std::size_t row);

/// A line for each row that has one.
std::vector<std::string> branches(const Node& node);

}  // namespace tor::pgrs
