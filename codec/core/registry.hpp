#pragma once

#include "codec/core/format.hpp"
#include "codec/pages/spec.hpp"

namespace tor {

/// The formats of codec/formats/registry.def, in the order in which they are tried.
std::vector<const FormatInfo*> built_in_formats();

/// With more outside formats than this, each is compiled only when it is first used.
inline constexpr std::size_t most_pages_compiled_at_once = 20;

/// The formats that have no C++, those of built-in pages first. Throws PageError.
std::vector<std::unique_ptr<Format>> load_page_formats(Spec& spec);

/// Every format, loaded from the pages. Immutable, and must outlive the trees made with it.
class Registry {
 public:
  /// `outside` overrides the built-in pages table by table, and adds a format for each other
  /// page that describes one. Throws PageError.
  explicit Registry(const std::vector<PageText>& outside = {},
                    const std::vector<const FormatInfo*>& formats = built_in_formats(),
                    const std::vector<PageText>& built_in = built_in_pages());
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  const Spec& spec() const { return spec_; }
  const std::vector<std::unique_ptr<Format>>& formats() const { return formats_; }
  std::vector<std::string> names() const;

  /// Throws PageError if one of these is wrong, or if two have a table of one name, which SQL could
  /// not tell apart. The constructor does this for all that are not deferred.
  void compile(const std::vector<const Format*>& formats) const;

  /// Null if there is no such format. Also knows "raw".
  const Format* find(std::string_view name) const;

  /// Null if nothing recognises it.
  const Format* recognise(const Candidate& candidate) const;

  /// Adds to `fits` why the formats of outside pages did not get a candidate that `taker` did.
  void explain_misses(const Candidate& candidate, const Format* taker, Fits& fits) const;

 private:
  Spec spec_;
  std::vector<std::unique_ptr<Format>> formats_;
  std::vector<const Format*> optional_;  ///< Those that have optional tables.
};

}  // namespace tor
