#include "harness/sql/wide_numbers.hpp"

#include <cstdlib>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

/// A decimal literal from 2^63 up has been rounded, and a hex one is negative. A smaller one in
/// quotes is text, which equals no integer.
bool loads_wrong_literal(const Instruction& step) {
  if (step.is({"String8"})) return parse_number(step.p4).value_or(UINT64_MAX) >> 63 == 0;
  return (step.is({"Real"}) && std::strtod(step.p4.c_str(), nullptr) >= 9.2e18) ||
         (step.is({"Int64"}) && step.p4.starts_with('-'));
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

class WideTracer {
 public:
  WideTracer(const Program& program, const WideColumns& columns)
      : program_(program),
        columns_(columns),
        has_wrong_literal_(std::ranges::any_of(program, loads_wrong_literal)) {}

  /// A loop can carry a value to an earlier instruction, so the program is read several times.
  std::string run() {
    constexpr int passes = 4;
    for (int pass = 0; pass < passes; ++pass) {
      for (const Instruction& step : program_) {
        follow_values(step);
        follow_records(step);
      }
    }
    return misused_;
  }

 private:
  struct Held {
    std::string column;
    bool was_used = false;
  };
  using Fields = std::map<int, std::string>;

  /// The column whose value a register may hold, or an empty string.
  std::string use(int at) {
    const auto found = registers_.find(at);
    if (found == registers_.end()) return {};
    found->second.was_used = true;
    return found->second.column;
  }

  /// A register that is set again before any use is set by another branch, as in a CASE.
  void set(int at, const std::string& column = {}) {
    if (!column.empty()) {
      registers_[at] = {column};
    } else if (const auto old = registers_.find(at);
               old != registers_.end() && old->second.was_used) {
      registers_.erase(old);
    }
  }

  void refuse(const std::string& column) {
    if (misused_.empty()) misused_ = column;
  }

  void follow_values(const Instruction& step) {
    if (step.is({"Column"})) {
      const Fields& fields = cursors_[step.p1];
      const auto found = fields.find(step.p2);
      set(step.p3, found != fields.end() ? found->second : "");
    } else if (step.is({"Copy", "SCopy", "Move"})) {
      const int count = step.is({"Copy"}) ? step.p3 + 1 : step.is({"Move"}) ? step.p3 : 1;
      for (int at = 0; at < count; ++at) set(step.p2 + at, use(step.p1 + at));
    } else if (step.loads_constant() || step.is({"Real", "Blob", "Rowid"})) {
      set(step.p2);
    } else if (step.is({"Add", "Subtract", "Multiply", "Divide", "Remainder", "BitAnd", "BitOr",
                        "ShiftLeft", "ShiftRight"})) {
      refuse(use(step.p1));
      refuse(use(step.p2));
      set(step.p3);
    } else if (step.is({"Concat"})) {
      use(step.p1);
      use(step.p2);
      set(step.p3);
    } else if (step.is({"BitNot"}) || (step.is({"Cast"}) && (step.p2 == 'C' || step.p2 == 'D'))) {
      // Those letters are NUMERIC and INTEGER.
      refuse(use(step.p1));
    } else if (step.is({"IsNull"})) {
      // Unlike NotNull, by which coalesce() tests a value that is also its result.
      use(step.p1);
    } else if (step.is({"Eq", "Ne", "Lt", "Le", "Gt", "Ge"})) {
      follow_comparison(step);
    } else if (step.is({"Found", "NotFound"})) {
      if (const std::string column = use(step.p3); has_wrong_literal_) refuse(column);
    } else if (step.is({"CollSeq"})) {
      by_digits_ = step.p4.starts_with(digits_collation);
    } else if (step.is({"Function", "PureFunc", "AggStep"})) {
      follow_call(step);
    } else if (step.is({"AggValue"})) {
      set(step.p3, use(step.p1));
    }
  }

  void follow_comparison(const Instruction& step) {
    const std::string one = use(step.p1);
    const std::string other = use(step.p3);
    const int partner = one.empty() ? step.p1 : step.p3;
    const bool with_text = (!one.empty() && !other.empty()) ||
                           std::ranges::any_of(program_, [&](const Instruction& load) {
                             return load.is({"String8"}) && load.p2 == partner;
                           });
    const bool by_letters =
        with_text && !step.is({"Eq", "Ne"}) && !step.p4.starts_with(digits_collation);
    if (has_wrong_literal_ || by_letters) refuse(one.empty() ? other : one);
  }

  /// p4 is as "max(1)", or "max(-1)" if the number of arguments is open.
  void follow_call(const Instruction& step) {
    constexpr int most_arguments = 8;
    const std::string_view name = std::string_view(step.p4).substr(0, step.p4.find('('));
    const auto count =
        static_cast<int>(std::strtol(step.p4.c_str() + name.size() + 1, nullptr, 10));
    std::string column;
    for (int at = step.p2; at < step.p2 + (count < 0 ? most_arguments : count); ++at) {
      const auto held = registers_.find(at);
      if (held != registers_.end() && (count >= 0 || !held->second.was_used)) column = use(at);
    }
    const bool passes_on =
        (is_one_of(name, {"min", "max"}) && by_digits_) ||
        is_one_of(name, {"nullif", "first_value", "last_value", "nth_value", "lag", "lead"});
    const bool reads_digits = is_one_of(name, {"as_i64", "count", "typeof", "length", "like",
                                               "glob", "substr", "instr", "group_concat"});
    if (!passes_on && !reads_digits) refuse(column);
    set(step.p3, passes_on ? column : "");
  }

  void follow_records(const Instruction& step) {
    const auto add = [](Fields& to, const Fields& from) { to.insert(from.begin(), from.end()); };
    if (step.is({"OpenRead"})) {
      if (const auto table = columns_.find(step.p2); table != columns_.end())
        cursors_[step.p1] = table->second;
    } else if (step.is({"SorterOpen", "OpenEphemeral"})) {
      opened_[step.p1] = &step;
    } else if (step.is({"MakeRecord"})) {
      Fields& record = records_[step.p3] = {};
      for (int at = 0; at < step.p2; ++at) {
        if (std::string column = use(step.p1 + at); !column.empty()) record[at] = std::move(column);
      }
    } else if (step.is({"Insert", "IdxInsert", "SorterInsert"})) {
      add(cursors_[step.p1], records_[step.p2]);
    } else if (step.is({"RowData", "SorterData"})) {
      records_[step.p2] = cursors_[step.p1];
      if (step.is({"SorterData"})) add(cursors_[step.p3], cursors_[step.p1]);
    } else if (step.is({"OpenPseudo"})) {
      pseudo_[step.p2] = step.p1;
    } else if (step.is({"OpenDup"})) {
      // A row that is added through either cursor is read through both.
      add(cursors_[step.p1], cursors_[step.p2]);
      add(cursors_[step.p2], cursors_[step.p1]);
    } else if (step.is({"Sort", "SorterSort"}) && opened_.contains(step.p1)) {
      const std::vector<std::string_view> keys = opened_[step.p1]->collations();
      for (const auto& [at, column] : cursors_[step.p1]) {
        if (at < std::ssize(keys) && !keys[at].ends_with(digits_collation)) refuse(column);
      }
    }
    if (step.is({"RowData"}) && pseudo_.contains(step.p2))
      add(cursors_[pseudo_[step.p2]], records_[step.p2]);
  }

  const Program& program_;
  const WideColumns& columns_;
  bool has_wrong_literal_;
  bool by_digits_ = false;  ///< The collation of the next call.
  std::map<int, Held> registers_;
  std::map<int, Fields> records_;  ///< By register.
  std::map<int, Fields> cursors_;
  std::map<int, int> pseudo_;  ///< The cursor that reads the record in each register.
  std::map<int, const Instruction*> opened_;
  std::string misused_;
};

}  // namespace

std::string misused_column(const Program& program, const WideColumns& columns) {
  return WideTracer(program, columns).run();
}

}  // namespace tor::sql
