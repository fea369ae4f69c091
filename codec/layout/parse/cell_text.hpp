#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/layout/model/source.hpp"

/// The words and marks that the cells of a record are made of. Mistakes throw CellError.
namespace tor::layout {

/// With the quotes, minus signs and spaces that editors put in made plain, and a lone dash dropped.
std::string plain_cell(std::string_view cell);
std::string cell_of(const PageTable& table, const PageRow& row, std::string_view column);

/// Where `word` first stands by itself, outside quotes and brackets; npos if it does not.
std::size_t find_word(std::string_view text, std::string_view word);

/// The same, but only where it follows a whole value. So the `in` of `at x in pool` counts, and a
/// field of that name, as in `at x + in`, does not.
std::size_t find_clause(std::string_view text, std::string_view word);

/// Removes `word` from the start of `text`, in any letter case, if it stands there by itself.
bool take_word(std::string_view& text, std::string_view word);

/// Removes the quoted text that starts `text`, and gives its bytes. Knows \0 \n \r \t \\ \" \xFF.
std::string take_quoted(std::string_view& text);

/// Removes the brackets that start `text`, and gives what is inside them.
std::string_view take_bracketed(std::string_view& text);

/// The items of `a, b or c`.
std::vector<std::string_view> alternatives(std::string_view text);

/// The items of `a, b`.
std::vector<std::string_view> comma_list(std::string_view text);

/// The ends of `1..5`. Nothing if `text` is no range.
std::optional<std::pair<std::string_view, std::string_view>> split_range(std::string_view text);

/// The bytes of `"RIFF"` or of `FF FF`. Nothing if `text` is neither.
std::optional<std::string> constant_bytes(std::string_view text);

bool is_name_letter(char letter);

}  // namespace tor::layout
