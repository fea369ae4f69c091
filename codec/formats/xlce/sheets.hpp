#pragma once

#include "codec/core/format.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor::xlce {

/// A record of a page, and where the page says that it applies.
struct Sheet {
  /// One row of a `Sheet | Path` table. An empty list matches anything.
  struct Place {
    std::string path;
    std::vector<std::string> entries;
    std::vector<std::uint64_t> ids;
  };

  Record record;
  std::string name;           ///< Of its table of rows.
  std::vector<Place> places;  ///< If none, it applies to every sheet with rows of its size.

  bool is_placed_at(const Candidate& candidate) const;

  /// For a message. It must have a place.
  std::string first_place() const;
};

/// That of the innermost entry of a pack, which a wrapper may lie in.
std::optional<std::uint64_t> id_in_pack(const Candidate& candidate);

TableKind sheets_kind(std::string_view page);

/// The sheets of a page, in its order. Throws PageError.
std::vector<Sheet> read_sheets(const Spec& spec, std::string_view page);

/// The sheet for an entry with rows of this size; null if there is none. One that names the
/// entry's place wins over one that names no place, and then the later over the earlier.
const Sheet* choose_sheet(const std::vector<Sheet>& sheets, const Candidate& candidate,
                          std::size_t row_size);

}  // namespace tor::xlce
