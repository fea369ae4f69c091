#include "codec/formats/task/flags.hpp"

#include <fmt/format.h>

namespace tor::task {
namespace {

// By number, since a page may rename an opcode.

std::optional<Flag> flag_tested(const Body& body, std::size_t step) {
  if (!body.get(step, column::target)) return std::nullopt;
  const Cell target = body.cell(step, column::target);
  switch (body.cell(step, column::op)) {
    case 0x30:
      return Flag{FlagKind::global, target};
    case 0x31:
      return Flag{FlagKind::local, target};
    case 0x45:
      return Flag{FlagKind::dungeon, target};
    case 0x55:
      return Flag{FlagKind::system, target};
    default:
      return std::nullopt;
  }
}

std::optional<Flag> flag_set(const Body& body, std::size_t step) {
  const Cell op = body.cell(step, column::op);
  // The shop level, the union level and the chariot limit are global flags.
  if (op == 0x22) return Flag{FlagKind::global, 1131};
  if (op == 0x25) return Flag{FlagKind::global, 2178};
  if (op == 0x26) return Flag{FlagKind::global, 2180};
  if (!body.get(step, column::target)) return std::nullopt;
  const Cell target = body.cell(step, column::target);
  if (op == 0x01 || op == 0x28) return Flag{FlagKind::global, target};
  if (op == 0x02) return Flag{FlagKind::local, target};
  if (op == 0x1D) return Flag{FlagKind::dungeon, target};
  if (op == 0x27) return Flag{FlagKind::system, target};
  return std::nullopt;
}

void note_flags_set(const Node& entry, GameFacts& flags) {
  const Table* rows = accepted_rows(&entry);
  if (rows == nullptr) return;
  for_each_body(*rows, [&](const Body& body) {
    for (std::size_t step = 0; step < body.size(); ++step) {
      if (const std::optional<Flag> flag = flag_set(body, step)) ++flags[flag->key()];
    }
  });
}

constexpr Cell no_limit = std::numeric_limits<Cell>::max();

/// The largest value of each global flag, or no_limit where its row does not say. It reads the
/// bytes, so that it does not matter how a page describes the sheet.
void note_flag_table(const Node& entry, GameFacts& largest) {
  constexpr std::size_t row_size = 4;
  constexpr std::array<Cell, 5> by_width{no_limit, 1, 15, 255, 65535};
  const ByteSpan bytes = entry.source;
  if (!entry.entry.ends_with("#3") || bytes.size() < 16 || load_le(&bytes[12], 4) != row_size)
    return;
  const std::uint64_t count = load_le(&bytes[4], 4);
  const std::uint64_t first = load_le(&bytes[8], 4);
  if (first + count * row_size > bytes.size()) return;
  // An instruction can name no later one.
  for (std::uint64_t flag = 0; flag < std::min<std::uint64_t>(count, 0x10000); ++flag) {
    const std::size_t width = bytes[first + flag * row_size] & 0xF;
    largest[static_cast<Cell>(flag)] = width < by_width.size() ? by_width[width] : no_limit;
  }
}

constexpr GameQuestion flags_set_in_game{
    .format = "task", .note = note_flags_set, .only_excuses = true};
constexpr GameQuestion flag_table{"xlce", "event/event_data.dat", note_flag_table};

}  // namespace

std::string Flag::name() const {
  constexpr std::array kinds{"global", "local", "dungeon", "system"};
  return fmt::format("{}_flag[{}]", kinds.at(static_cast<std::size_t>(kind)), number);
}

std::string FlagLint::rule(std::string_view name) const {
  return fmt::format("{}.{}", around_.node.format->name(), name);
}

void FlagLint::check(const Body& body, const Place& place) {
  for (std::size_t step = 0; step < body.size(); ++step) {
    if (const std::optional<Cell> cmp = body.get(step, column::cmp)) check_cmp(*cmp, place);
    const Cell value = body.cell(step, column::value);
    if (const std::optional<Flag> tested = flag_tested(body, step)) {
      check_test(*tested, value, place);
    } else if (const std::optional<Flag> set = flag_set(body, step)) {
      check_range(*set, value, place);
    }
  }
}

void FlagLint::check_cmp(Cell cmp, const Place& place) {
  if (cmp >= 0 && cmp < std::ssize(cmp_names)) return;
  findings_.warn(
      unnamed_cmp_, [&] { return fmt::format("{} cmp {}", place(), cmp); },
      [] { return "expected ==, !=, <, <=, > or >=; no source says what the game does with it"; });
}

void FlagLint::check_test(Flag flag, Cell value, const Place& place) {
  check_range(flag, value, place);
  if (!set_beside_) {
    set_beside_.emplace();
    if (const Node* tasks = story_of(around_).tasks) note_flags_set(*tasks, *set_beside_);
    set_in_game_ = game_facts(around_, flags_set_in_game);
  }
  // With no task at hand, every flag would be found.
  if (set_in_game_ == nullptr || set_in_game_->contains(flag.key()) ||
      set_beside_->contains(flag.key())) {
    return;
  }
  findings_.warn(
      unset_flag_, [&] { return place() + ' ' + flag.name(); },
      [] { return "no task of the files at hand sets this flag, though a script may"; });
}

void FlagLint::check_range(Flag flag, Cell value, const Place& place) {
  if (flag.kind != FlagKind::global) return;
  if (!largest_) largest_ = game_facts(around_, flag_table);
  const GameFacts* const table = *largest_;
  if (table == nullptr || table->empty()) return;
  const auto found = table->find(flag.number);
  if (found == table->end()) {
    findings_.warn(
        unknown_flag_, [&] { return place() + ' ' + flag.name(); },
        [&] { return fmt::format("the game's flag table ends at {}", table->size() - 1); });
  } else if (value > found->second) {
    findings_.warn(
        flag_value_, [&] { return fmt::format("{} {} value {}", place(), flag.name(), value); },
        [&] { return fmt::format("the game's flag table gives it at most {}", found->second); });
  }
}

}  // namespace tor::task
