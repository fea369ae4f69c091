#include "harness/store/row_syntax.hpp"

#include <charconv>

#include "codec/base/text.hpp"
#include "harness/support/not_json.hpp"

namespace tor {
namespace {

template <class Integer>
bool overflows(std::string_view number) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  return error == std::errc::result_out_of_range && end == number.data() + number.size();
}

bool needs_point(std::string_view number) {
  if (number.starts_with('-')) return number == "-0" || overflows<std::int64_t>(number);
  return overflows<std::uint64_t>(number);
}

}  // namespace

bool mark_floats(std::string_view line, std::string& marked) {
  marked.clear();
  std::size_t copied = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (quoted && line[at] == '\\') ++at;
    if (quoted || (line[at] != '-' && (line[at] < '0' || line[at] > '9'))) continue;
    const std::size_t end = std::min(line.find_first_not_of("0123456789+-.eE", at), line.size());
    if (needs_point(line.substr(at, end - at))) {
      marked.append(line.substr(copied, end - copied)).append(".0");
      copied = end;
    }
    at = end - 1;
  }
  if (copied > 0) marked.append(line.substr(copied));
  return copied > 0;
}

NotARow recognise_non_row(std::string_view text) {
  std::size_t lines_before = 0;
  for (std::string_view rest = text; !rest.empty(); ++lines_before) {
    const std::string_view kind = non_json_kind(take_line(rest));
    if (!kind.empty()) return {kind, lines_before};
  }
  text = trim(text);
  if (text.starts_with('[')) return {"a list; write one object a line, as jq -c '.[]' does"};
  if (text == "{") return {"one that is spread over lines; write one a line, as jq -c does"};
  const bool part_of_object =
      text.starts_with('{') || text.starts_with('}') || text.find("\":") != std::string_view::npos;
  if (!part_of_object && text.find_first_of(",;\t") != std::string_view::npos) {
    return {"CSV; convert the file to JSON Lines, or export with --csv"};
  }
  return {};
}

}  // namespace tor
