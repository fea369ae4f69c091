#pragma once

#include "harness/jobs/report/model.hpp"

/// The drawings of the HTML form.
namespace tor::report {

/// A bar in which each part, named by its CSS class, takes its share.
std::string bar_html(const std::vector<std::pair<std::string, std::uint64_t>>& parts);

/// For each format, its bytes by use and by the confidence of their claims.
std::string coverage_html(const Results& results);

std::string byte_maps_html(const Report& report);

}  // namespace tor::report
