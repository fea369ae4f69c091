// `char`: text whose cell holds its bytes as they are.
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {

void add_characters(Catalog& catalog) {
  const auto column = [](std::string name) {
    Column made = Column::text(std::move(name));
    made.longest_inline = 1 << 20;
    return made;
  };
  catalog.encodings.push_back(
      {.word = "char", .column_suffix = "text", .is_text = true, .column = column});
}

}  // namespace tor::layout
