#include "harness/jobs/golden/hidden_content.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace tor {

ContentFilter::ContentFilter(const Workspace& given, bool hides)
    : workspace_(given), shown_use_(given.page_use), hides_(hides) {
  if (hides) workspace_.page_use = std::make_shared<PageUse>();
}

Problem ContentFilter::shown(Problem problem) const {
  if (!hides_) return problem;
  problem = problem.without_content();
  // What a limit found is often a number that the source states.
  const auto* const passed = std::ranges::find(limit::all, problem.rule, &Limit::rule);
  if (passed != limit::all.end())
    problem.message = passed->refusal(workspace_.decoding.limits, "more").message;
  return problem;
}

void ContentFilter::finish(Outcome& outcome) const {
  if (!hides_) return;
  shown_use_->take_unused_pages(*workspace_.page_use, *workspace_.registry);
  const std::vector<std::string> with_reasons = workspace_.unused_page_warnings();
  for (const PageTable& table : workspace_.registry->spec().tables()) {
    const std::string place = fmt::format("{}:{}: ", table.file, table.line);
    if (std::ranges::none_of(with_reasons,
                             [&](const std::string& line) { return line.starts_with(place); })) {
      continue;
    }
    outcome.warnings.push_back(fmt::format(
        "{}\"{}\" applied to nothing; tor round-trip says why, but may show game content", place,
        table.heading));
  }
}

}  // namespace tor
