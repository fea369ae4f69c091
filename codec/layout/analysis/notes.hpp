#pragma once

#include <string_view>

#include "codec/layout/types/number.hpp"

/// The names of what an entry keeps beside its rows. A field's own note has the field's name, and
/// its others have one of these behind that.
namespace tor::layout::note {

inline constexpr std::string_view gaps_file = "gaps";

// Bytes that depart from the stock layout.
inline constexpr std::string_view spare = ".spare";  ///< The bits that fill a byte after a `b5`.
inline constexpr std::string_view slack = ".slack";  ///< Stock if it is all filling.

// What the rows cannot say, but is no departure.
inline constexpr std::string_view unused = ".unused";      ///< A derived number that gave nothing.
inline constexpr std::string_view present = ".present";    ///< An empty array is there.
inline constexpr std::string_view absent = ".absent";      ///< A pad or a terminator is not.
inline constexpr std::string_view style = ".style";        ///< The entry's first number in text.
inline constexpr std::string_view spelling = ".spelling";  ///< One that is written otherwise.
inline constexpr std::string_view gaps = ".gaps";          ///< Those of a substream.
inline constexpr std::string_view depends = ".depends";  ///< CRCs of the other fields, and its own.
inline constexpr std::string_view misfit = ".misfit";    ///< An optional piece is not there.
inline constexpr std::string_view pinned = ".pinned";    ///< The size of a substream that has one.

// The same for the entry as a whole.
inline constexpr std::string_view entry_pinned = "_entry.pinned";
inline constexpr std::string_view entry_misfits = "_entry.misfit";  ///< How many, with the views.

/// The value that a note for `usually` is tied to, so that it holds while that does.
inline std::uint64_t length_for(std::optional<Int> usual) {
  // JSON keeps a number exact only so far.
  constexpr std::uint64_t no_value = std::uint64_t{1} << 52;
  return usual ? static_cast<std::uint64_t>(*usual) % no_value : no_value;
}

inline bool is_stock(std::string_view name) {
  for (const std::string_view suffix :
       {unused, present, absent, style, spelling, gaps, depends, misfit, pinned}) {
    if (name.ends_with(suffix)) return true;
  }
  return false;
}

}  // namespace tor::layout::note
