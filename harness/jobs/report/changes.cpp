#include "harness/jobs/report/changes.hpp"

#include <fmt/format.h>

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
  void compare_items(const Json::Items& before, const Json::Items& after) {
    std::size_t old_size = before.size();
    std::size_t new_size = after.size();
    while (old_size > 0 && new_size > 0 && before[old_size - 1] == after[new_size - 1]) {
      --old_size;
      --new_size;
    }
    for (std::size_t at = 0; at < std::max(old_size, new_size); ++at) {
      const Json was = at < old_size ? before[at] : Json();
      const Json is = at < new_size ? after[at] : Json();
      compare_at(fmt::format("item {}", at + 1), at < old_size ? &was : nullptr,
                 at < new_size ? &is : nullptr);
    }
  }

  std::vector<std::string> path_;
};

}  // namespace

std::string Change::place() const {
  std::vector<std::string> steps = path;
  if (steps.size() > 1 && (steps[0] == "sources" || steps[0] == "tables" || steps[0] == "code")) {
    steps[1].insert(0, steps[0] == "sources" ? "source "
                       : steps[0] == "code"  ? "the code in "
                                             : "table ");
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
