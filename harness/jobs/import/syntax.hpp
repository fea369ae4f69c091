#pragma once

#include <optional>

#include "harness/jobs/import/yaml.hpp"

namespace tor::ksy {

/// Holds every u8 and every s8.
__extension__ using Int = __int128;

/// An expression in Kaitai's language, as its user guide describes that.
struct Syntax {
  enum class Kind {
    number,
    text,     ///< `word` is its bytes.
    list,     ///< `[a, b]`
    name,     ///< `length`, `_root`, `animal::cat`
    member,   ///< `a.word`, `a.word(b)`
    index,    ///< `a[b]`
    cast,     ///< `a.as<word>`
    size_of,  ///< `sizeof<word>`
    unary,    ///< `word` is the operator.
    binary,   ///< The same.
    choice,   ///< `a ? b : c`
    other,    ///< What no page can say, such as `1.5`. `word` names it.
  };

  Kind kind = Kind::number;
  Place place;
  std::string word;
  std::vector<Syntax> parts;
  Int number = 0;

  bool is_name(std::string_view name) const { return kind == Kind::name && word == name; }

  /// Whether `test` holds of it, or of any part of it.
  template <class Test>
  bool has(const Test& test) const {
    for (const Syntax& part : parts) {
      if (part.has(test)) return true;
    }
    return test(*this);
  }
};

/// How tightly an operator binds, which is the same in Kaitai and in a page.
enum class Level {
  choice,
  any,
  all,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign,
  atom
};

Level level_of(std::string_view binary_operator);

inline Level tighter(Level level) {
  return static_cast<Level>(static_cast<int>(level) + 1);
}

Syntax parse_expression(const Yaml& node);

/// `chunk` or `riff::chunk(a, b)`: `word` is the name, and `parts` the arguments.
Syntax parse_call(const Yaml& node);

/// `42`, `-1`, `0xFF_FF`, `0b11` or `0o17`.
std::optional<Int> parse_integer(std::string_view text);

}  // namespace tor::ksy
