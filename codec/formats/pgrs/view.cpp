#include <fmt/format.h>

#include "codec/formats/pgrs/pgrs.hpp"

namespace tor::pgrs {
namespace {

std::string wording_of(const Branch& branch) {
  const bool named = branch.cmp >= 0 && branch.cmp < std::ssize(task::cmp_names);
  const std::string test = named ? fmt::format("{} {}", task::cmp_names[branch.cmp], branch.value)
                                 : fmt::format("cmp {}, value {}", branch.cmp, branch.value);
  if (const auto kind = branch.flag_kind())
    return fmt::format("next_if: {} {}", task::Flag{*kind, branch.target}.name(), test);
  switch (branch.type) {
    case 1:
      return fmt::format(
          "next_if: player_choice {}{}", test,
          branch.target == 0 ? "" : fmt::format(", kept in global_flag[{}]", branch.target));
    case asks_invk:
      return fmt::format("next_if: invk child {} holds", branch.target);
    case 5:
      return "next_if: replay_branch " + test;
    case 6:
      return fmt::format("next_if: unit_in_roster[{}] {}", branch.target, test);
    default:
      return fmt::format("next_if: type_{}[{}] {}", branch.type, branch.target, test);
  }
}

}  // namespace

std::optional<task::FlagKind> Branch::flag_kind() const {
  if (type == 2) return task::FlagKind::global;
  if (type == 3) return task::FlagKind::local;
  if (type == 7) return task::FlagKind::system;
  return std::nullopt;
}

Branches::Branches(const Schema& schema) {
  for (const auto* name : {"next_if_type", "next_if_target", "next_if_cmp", "next_if_value"}) {
    if (const std::optional<std::size_t> column = schema.find(name)) columns_.push_back(*column);
  }
}

std::optional<Branch> Branches::of(ConstRow row) const {
  if (columns_.size() != 4 || row[columns_[0]] == 0) return std::nullopt;
  return Branch{row[columns_[0]], row[columns_[1]], row[columns_[2]], row[columns_[3]]};
}

std::string branch_of(const Table& rows, std::size_t row) {
  const std::optional<Branch> branch = Branches(rows.schema()).of(rows[row]);
  return branch ? wording_of(*branch) : "";
}

std::vector<std::string> branches(const Node& node) {
  std::vector<std::string> lines;
  const Table* rows = task::main_table(node);
  if (rows == nullptr) return lines;
  const Branches all(rows->schema());
  for (std::size_t row = 0; row < rows->size(); ++row) {
    if (const std::optional<Branch> branch = all.of((*rows)[row]))
      lines.push_back(fmt::format("row {} {}", row, wording_of(*branch)));
  }
  return lines;
}

}  // namespace tor::pgrs
