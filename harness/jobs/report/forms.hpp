#pragma once

#include "harness/jobs/report/statement.hpp"
#include "harness/support/outcome.hpp"

/// The Markdown and the HTML are a function of the JSON alone, so a check can render them again.
namespace tor::report {

/// The verdict on a report whose parts or forms disagree.
inline constexpr std::string_view edited = "edited";

struct Forms {
  std::string json;
  std::string markdown;
  std::string html;
};

/// Gives the report its headline, its Method and the hashes of its forms, and renders all three.
Forms finish_forms(Report& report);

/// Adds a problem if the Method, or a form beside `json`, is not what the results give, and a note
/// for whatever cannot be checked so.
void check_forms(const StoredReport& stored, const fs::path& json, Outcome& outcome);

}  // namespace tor::report
