#pragma once

#include "codec/core/format.hpp"
#include "codec/formats/task/instruction_set.hpp"

/// What the lint and the views of invk, task and pgrs entries share.
namespace tor::task {

/// The invk section whose children PGRS rows ask for.
inline constexpr Cell asked_section = 0;

/// Whether an invk section's ids are scenes to play. Other ids select PGRS rows by `invk_id`.
inline bool plays_scenes(Cell section) {
  return section == 1 || section == 2 || section == 5;
}

/// The rows of one condition or task.
class Body {
 public:
  Body(const Table& rows, std::size_t first);

  std::size_t size() const { return end_ - first_; }
  std::size_t first_row() const { return first_; }
  std::size_t end_row() const { return end_; }
  Cell id() const { return cell(0, column::id); }

  /// Only a condition has one.
  Cell section() const { return rows_[first_][0]; }

  /// `at` is one of task::column.
  Cell cell(std::size_t step, std::size_t at) const { return rows_[first_ + step][lead_ + at]; }

  /// The same for an operand that the opcode may lack, or the op of a task with no instructions.
  std::optional<Cell> get(std::size_t step, std::size_t at) const {
    return rows_[first_ + step].get(lead_ + at);
  }

  /// `local_flag[1] == 0` for a comparison, and otherwise `add_item(target 12)`.
  std::string wording(std::size_t step) const;

  /// Its first `most` instructions, with semicolons between.
  std::string listing(std::size_t most = std::numeric_limits<std::size_t>::max()) const;

 private:
  const Table& rows_;
  std::size_t lead_;
  std::size_t first_;
  std::size_t end_;
};

/// Calls `visit(body)` for each condition or task of a table.
template <class Visit>
void for_each_body(const Table& rows, const Visit& visit) {
  for (std::size_t row = 0, end = rows.size(); row < end;) {
    const Body body(rows, row);
    visit(body);
    row = body.end_row();
  }
}

/// An entry's main table. Null if it was refused before it had one.
const Table* main_table(const Node& node);

/// The entries of one pack whose ids refer to each other. Any of them can be null.
struct Story {
  const Node* steps = nullptr;       ///< pgrs
  const Node* conditions = nullptr;  ///< invk
  const Node* tasks = nullptr;
};

/// Those that an entry goes with.
Story story_of(const Surroundings& around);

/// The main table of one of them. Null if it is absent or refused, since any id could be in it.
const Table* accepted_rows(const Node* node);

/// Null if there is nothing to ask.
const GameFacts* game_facts(const Surroundings& around, const GameQuestion& question);

}  // namespace tor::task
