#pragma once

#include <string_view>
#include <vector>

#include "harness/jobs/import/place.hpp"

namespace tor::ksy {

/// A YAML node. Each accessor throws Error if it is of another kind, but takes an empty value
/// for an empty list or map.
struct Yaml {
  enum class Kind { scalar, list, map };

  Kind kind = Kind::scalar;
  Place place;
  std::string scalar;
  bool is_quoted = false;
  std::vector<Yaml> keys;    ///< Of a map.
  std::vector<Yaml> values;  ///< Of a map or a list.

  static Yaml parse(const std::string& file, std::string_view source);

  const std::string& text() const;
  bool flag() const;
  const Yaml& as(Kind wanted) const;

  /// The items of a list, or else itself.
  std::vector<const Yaml*> one_or_many() const;

  /// Null if the map lacks that key.
  const Yaml* find(std::string_view key) const;
  std::string text_of(std::string_view key) const { return find(key) ? find(key)->text() : ""; }

  /// Fails at any key but those in `known`, which has spaces between them, and those that start
  /// with a dash, which Kaitai leaves to other tools.
  void allow_only(std::string_view known) const;
};

}  // namespace tor::ksy
