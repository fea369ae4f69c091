#include "harness/jobs/cross_check/their_rows.hpp"

#include <fmt/format.h>

#include "codec/core/stored_cells.hpp"
#include "harness/diff/diff.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/store/joined_arrays.hpp"

namespace tor::cross {
namespace {

/// Whether a column says which of several rows is the parent.
bool chooses_parent(const Content& content, const Schema& schema, std::size_t column) {
  const auto link = std::ranges::find(schema.links, column, &Link::column);
  if (link == schema.links.end()) return false;
  const Table* parents = content.find(link->parent);
  return schema.links.size() > 1 || parents == nullptr || !parents->schema().single;
}

bool same_cell(const Content& content, const Table& ours, const Table& theirs, std::size_t row,
               std::size_t at) {
  const Column& column = ours.schema().columns[at];
  if (const NumberBlock* block = block_in(ours, row, at)) return *block == *theirs.block(row);
  const std::optional<Cell> own = ours[row].get(at);
  const std::optional<Cell> other = theirs[row].get(at);
  if (column.role == Role::position && !other)
    return !own || !chooses_parent(content, ours.schema(), at);
  if (!column.in_heap() || !own || !other) return own == other;
  return same_bytes(ours.bytes(*own), theirs.bytes(*other));
}

/// Cell by cell, since a diff passes over the numbering of rows.
std::optional<Problem> first_other_cell(const Content& content, const Table& ours,
                                        const Table& theirs) {
  const Schema& schema = ours.schema();
  if (theirs.empty() && may_be_left_out(schema)) return std::nullopt;
  if (ours.size() != theirs.size()) {
    return Problem{.message = fmt::format("{} rows -> {}", ours.size(), theirs.size()),
                   .place = schema.name};
  }
  const std::vector<std::size_t> columns = stored_columns(schema);
  for (std::size_t row = 0, end = ours.size(); row < end; ++row) {
    for (const std::size_t at : columns) {
      if (same_cell(content, ours, theirs, row, at)) continue;
      return Problem{.message = show_change(ours.show(row, at), theirs.show(row, at)),
                     .field = schema.columns[at].name,
                     .place = fmt::format("{} row {}", schema.name, row)};
    }
  }
  return std::nullopt;
}

std::optional<Problem> first_mismatch(const Content& content, const Table& ours,
                                      const Table& theirs) {
  if (!ours.has_blocks() && !theirs.has_blocks()) return first_other_cell(content, ours, theirs);
  return first_other_cell(content, JoinedArrays(ours).rows(), JoinedArrays(theirs).rows());
}

}  // namespace

bool may_be_left_out(const Schema& schema) {
  return schema.computed || (schema.only_positions() && schema.links.empty());
}

TheirRows::TheirRows(const Subject& subject)
    : subject_(subject), node_{.format = subject.node.format, .entry = subject.node.entry} {
  const auto budget = std::make_shared<std::uint64_t>(subject.workspace.decoding.limits.row_memory);
  for (const Table& ours : subject.node.content.tables)
    node_.content.tables.emplace_back(ours.schema(), budget);
  node_.layer = subject.node.layer;
  node_.content.kept = subject.node.content.kept;
}

Table* TheirRows::table(std::string_view stem) {
  for (Table& table : node_.content.tables) {
    if (table.schema().file == stem && !table.schema().computed) return &table;
  }
  return nullptr;
}

std::vector<Problem> TheirRows::read(Table& table, Pieces text, const LongCellSource& long_cell) {
  std::vector<Problem> problems =
      read_rows(std::move(text), table, subject_.workspace.decoding.limits, long_cell).problems;
  for (Problem& problem : problems) {
    problem.entry = subject_.name();
    problem.verdict = rows_differ;
    if (problem.rule == rows_rule) problem.rule.clear();
  }
  return problems;
}

std::vector<Problem> TheirRows::differences() const {
  const Node& ours = subject_.node;
  std::optional<Problem> first;
  for (std::size_t at = 0; at < ours.content.tables.size() && !first; ++at)
    first = first_mismatch(ours.content, ours.content.tables[at], node_.content.tables[at]);
  if (!first) return {};
  const Workspace& workspace = subject_.workspace;
  std::vector<Problem> problems =
      explain_rows(*workspace.registry, workspace.decoding, subject_.file, ours, node_);
  if (problems.empty()) problems.push_back(std::move(*first));
  for (Problem& problem : problems) {
    problem.entry = subject_.name();
    problem.verdict = rows_differ;
  }
  return problems;
}

}  // namespace tor::cross
