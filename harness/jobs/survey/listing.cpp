#include "harness/jobs/survey/listing.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/sql/answer_text.hpp"

namespace tor::survey {

void add_table(Outcome& outcome, const std::vector<std::string>& keys, const Json::Array& rows,
               bool whole) {
  constexpr std::size_t most_shown = 20;
  if (rows.empty()) return;
  const std::size_t shown = whole ? rows.size() : std::min(rows.size(), most_shown);
  sql::Answer answer{keys};
  for (const Json& row : std::span(rows).first(shown)) {
    Json::Array& cells = answer.rows.emplace_back();
    for (const std::string& key : keys) cells.push_back(row[key]);
  }
  if (!outcome.body.empty()) outcome.body.emplace_back();
  const std::string text = sql::table_text(answer);
  for (std::string_view rest = text; !rest.empty();) outcome.body.emplace_back(take_line(rest));
  if (shown < rows.size())
    outcome.body.push_back(fmt::format("and {} more, which --verbose lists", rows.size() - shown));
}

}  // namespace tor::survey
