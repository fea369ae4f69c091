#pragma once

#include <list>
#include <set>

#include "codec/pages/evidence.hpp"
#include "codec/pages/location.hpp"

namespace tor {

/// The pages of docs/formats/, as they were when the library was compiled.
std::vector<PageText> built_in_pages();

/// The recognised tables of the pages, loaded and checked.
/// docs/pages.md describes the kinds that any page can hold. Formats add their own.
class Spec {
 public:
  /// An outside table replaces the built-in one of the same page and kind (and heading, for kinds
  /// that have one table to a heading). The `coded` pages are those of C++ formats. Any other
  /// outside page is kept only if it describes a format, or one names it. Throws PageError.
  Spec(const std::vector<PageText>& built_in, const std::vector<PageText>& outside,
       std::vector<TableKind> format_kinds, const std::vector<std::string_view>& coded = {});
  Spec(const Spec&) = delete;
  Spec& operator=(const Spec&) = delete;

  const std::vector<std::string>& pages() const { return pages_; }

  /// Those that are formats by themselves, the built-in ones first.
  const std::vector<std::string>& format_pages() const { return format_pages_; }
  bool is_built_in(std::string_view page) const;
  const std::list<PageTable>& tables() const { return tables_; }

  /// An empty `page` means every page.
  std::vector<const PageTable*> tables(std::string_view page, std::string_view kind) const;

  /// Null if there is none. An empty `heading` means any.
  const PageTable* find(std::string_view page, std::string_view kind,
                        std::string_view heading = {}) const;

  /// The same, for a table that the built-in pages must have.
  const PageTable& table(std::string_view page, std::string_view kind,
                         std::string_view heading = {}) const;

  const std::vector<Claim>& claims() const { return claims_; }
  const std::vector<Location>& locations() const { return locations_; }

  /// The entries that the pages require of the file at `path`.
  std::vector<Placed> required_in(std::string_view path) const;

  /// A line for each page that has rows without evidence.
  const std::vector<std::string>& notes() const { return notes_; }

  /// Evidence that is at odds with itself, and tables that were nearly recognised.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The pages of which a table, a row or a setting is not read. A warning says why.
  const std::set<std::string>& partly_read_pages() const { return partly_read_pages_; }

  /// Adds such a warning for a table that nothing uses.
  void pass_over(const PageTable& table, std::string_view why);

  /// The tables of a page that drive the codec, without prose or evidence, as a page that can be
  /// loaded again.
  std::string codec_tables(std::string_view page) const;

 private:
  void take_outside(const std::string& page, std::vector<PageTable> tables, bool is_coded);
  void warn_of_unread(const std::string& page, const std::vector<std::string>& warnings);
  void check();

  std::vector<std::string> pages_;
  std::size_t built_in_count_ = 0;
  std::vector<std::string> format_pages_;
  std::list<PageTable> tables_;
  std::vector<Claim> claims_;
  std::vector<Location> locations_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  std::set<std::string> partly_read_pages_;
};

}  // namespace tor
