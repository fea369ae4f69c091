#pragma once

#include <map>
#include <vector>

#include "harness/support/escape.hpp"

namespace tor::report {

/// Values in the order of their adding, under names that can be the keys of a JSON object.
template <class Value>
class NamedList {
 public:
  /// A repeated name gets a number.
  Value& add(std::string_view name, Value value) {
    const std::string shown = escape_controls(name);
    std::string unique = shown;
    while (slots_.contains(unique)) {
      unique = shown + " (" + std::to_string(++slots_[shown].uses) + ')';
    }
    slots_[unique].position = items_.size();
    return items_.emplace_back(std::move(unique), std::move(value)).second;
  }

  /// Null if nothing has that name.
  const Value* find(const std::string& name) const {
    const auto slot = slots_.find(name);
    return slot == slots_.end() ? nullptr : &items_[slot->second.position].second;
  }

  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  bool empty() const { return items_.empty(); }
  std::size_t size() const { return items_.size(); }

 private:
  struct Slot {
    std::size_t position = 0;
    std::size_t uses = 1;
  };

  std::vector<std::pair<std::string, Value>> items_;
  std::map<std::string, Slot> slots_;
};

}  // namespace tor::report
