#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace tor::sql {

/// A row of EXPLAIN. https://sqlite.org/opcode.html says what the operands mean.
struct Instruction {
  std::string opcode;
  int p1 = 0;
  int p2 = 0;
  int p3 = 0;
  std::string p4;

  bool is(std::initializer_list<std::string_view> opcodes) const {
    return std::ranges::count(opcodes, opcode) > 0;
  }
  /// Into register p2.
  bool loads_constant() const { return is({"Integer", "Int64", "String8"}); }

  /// Of an index that it opens, whose p4 is as "k(2,c3,B)". One that is left out is the default.
  std::vector<std::string_view> collations() const {
    const std::string_view key = p4;
    std::vector<std::string_view> names;
    for (std::size_t comma = key.find(','); comma != key.npos; comma = key.find(',', comma + 1))
      names.push_back(key.substr(comma + 1, key.find_first_of(",)", comma + 1) - comma - 1));
    return names;
  }
};

using Program = std::vector<Instruction>;

}  // namespace tor::sql
