#include "harness/jobs/import/headings.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "codec/base/text.hpp"
#include "codec/core/registry.hpp"

namespace tor::ksy {
namespace {

/// "FileHeader" for "file_header". The capital tells it from a word such as `entry`.
std::string camel_case(std::string_view id) {
  std::string heading;
  for (const std::string_view part : split(id, '_')) {
    heading += static_cast<char>(std::toupper(part[0]));
    heading += part.substr(1);
  }
  return heading;
}

std::string page_name(const std::string& id) {
  const bool is_taken = id == "raw" || id == "files" || id == "limit" ||
                        std::ranges::count(built_in_pages(), id, &PageText::name) > 0 ||
                        std::ranges::count(built_in_formats(), id, &FormatInfo::name) > 0;
  return is_taken ? id + "_ksy" : id;
}

}  // namespace

Headings::Headings(const std::list<Description>& descriptions) {
  std::set<std::string> pages;
  for (const Description& description : descriptions) {
    const std::string& name = pages_[&description] = page_name(description.root().name);
    if (!pages.insert(name).second)
      description.root().place.fail("two descriptions would have the page {}", name);
    std::set<std::string> taken;
    const auto add = [&](const void* table, const std::string& id, const std::string& longer) {
      std::string heading = camel_case(id);
      for (int number = 1; !taken.insert(lower(heading)).second; ++number)
        heading = camel_case(longer) + (number == 1 ? "" : std::to_string(number));
      tables_[table] = {&description, heading};
    };
    for (const Type& type : description.types)
      add(&type, type.name, type.outer == nullptr ? "" : type.outer->name + '_' + type.name);
    for (const Enum& names : description.enums) add(&names, names.name, names.name + "_names");
    for (const Type& type : description.types) {
      if (type.order_selector) add(&type.order_cases, "byte_orders", type.name + "_byte_orders");
      for (const Field& field : type.fields) {
        const std::string id = type.name + '_' + field.id;
        if (field.selector || field.value) add(&field, id, id + "_cases");
      }
    }
  }
}

std::string Headings::seen_from(const Type& user, const void* table) const {
  const Table& found = tables_.at(table);
  return found.description == user.description ? found.heading
                                               : page(*found.description) + '.' + found.heading;
}

}  // namespace tor::ksy
