#pragma once

#include <map>

#include "harness/jobs/import/description.hpp"

namespace tor::ksy {

/// Names each description's page, and the tables on it.
class Headings {
 public:
  explicit Headings(const std::list<Description>& descriptions);

  const std::string& page(const Description& description) const { return pages_.at(&description); }

  /// `table` is a Type, an Enum, a Field that may have cases, or the `order_cases` of a Type.
  const std::string& of(const void* table) const { return tables_.at(table).heading; }

  /// The same, with its page in front if that is not the page of `user`.
  std::string seen_from(const Type& user, const void* table) const;

 private:
  struct Table {
    const Description* description = nullptr;
    std::string heading;
  };

  std::map<const Description*, std::string> pages_;
  std::map<const void*, Table> tables_;
};

}  // namespace tor::ksy
