#pragma once

#include "harness/jobs/import/record.hpp"

namespace tor::ksy {

/// A description as Markdown.
struct Page {
  /// What a line of the page was made from.
  struct Origin {
    Place place;
    const Field* field = nullptr;
  };

  /// A value or a type that is left out, or a field whose bytes are only carried.
  struct Loss {
    Place place;
    std::string name;
    std::string what;
  };

  std::string name;
  std::string text;
  std::vector<Origin> origins;  ///< One for each line.
  std::vector<Loss> losses;
};

Page write_page(const Description& description, const Records& records, const Headings& headings);

}  // namespace tor::ksy
