#include "harness/jobs/report/changes.hpp"

#include <fmt/core.h>

#include <map>

#include "codec/base/text.hpp"

namespace tor::report {
namespace {

std::string brief(const Json* value) {
  constexpr std::size_t longest = 160;
  if (value == nullptr) return "absent";
  if (value->is_string()) return value->string();
  std::string text = value->dump();
  if (text.size() <= longest) return text;
  return value->is_array() ? counted(value->array().size(), "item") : "present";
}

class ChangeFinder {
 public:
  void compare(const Json* before, const Json* after) {
    const bool both = before != nullptr && after != nullptr;
    if (both && before->is_object() && after->is_object()) {
      compare_fields(before->object(), after->object());
    } else if (both && before->is_array() && after->is_array()) {
      compare_items(before->array(), after->array());
    } else if (!both || *before != *after) {
      found.push_back({path_, brief(before), brief(after)});
    }
  }

  std::vector<Change> found;

 private:
  void compare_at(std::string key, const Json* before, const Json* after) {
    path_.push_back(std::move(key));
    compare(before, after);
    path_.pop_back();
  }

  void compare_fields(const Json::Object& before, const Json::Object& after) {
    std::map<std::string_view, const Json*> unmatched;
    for (const auto& [key, value] : after) unmatched[key] = &value;
    for (const auto& [key, value] : before) {
      const auto match = unmatched.extract(key);
      compare_at(key, &value, match ? match.mapped() : nullptr);
    }
    for (const auto& [key, value] : after) {
      if (unmatched.contains(key)) compare_at(key, nullptr, &value);
    }
  }

  /// Passes over a common end, so that one more item does not shift all that follow it.
  void compare_items(const Json::Array& before, const Json::Array& after) {
    const auto ends = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend());
    const auto old_size = static_cast<std::size_t>(before.rend() - ends.first);
    const auto new_size = static_cast<std::size_t>(after.rend() - ends.second);
    for (std::size_t at = 0; at < std::max(old_size, new_size); ++at) {
      compare_at(fmt::format("item {}", at + 1), at < old_size ? &before[at] : nullptr,
                 at < new_size ? &after[at] : nullptr);
    }
  }

  std::vector<std::string> path_;
};

}  // namespace

std::string Change::place() const {
  std::vector<std::string> steps = path;
  if (steps.size() > 1 && (steps[0] == "sources" || steps[0] == "tables")) {
    steps[1].insert(0, steps[0] == "sources" ? "source " : "table ");
    steps.erase(steps.begin());
  }
  return join(steps, ", ");
}

std::vector<Change> changes(const Json& before, const Json& after) {
  ChangeFinder finder;
  finder.compare(&before, &after);
  return std::move(finder.found);
}

}  // namespace tor::report
