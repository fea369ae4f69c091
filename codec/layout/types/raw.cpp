// `raw`, or `bytes`: bytes of unknown meaning. They count as carried, as they verify nothing.
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {

void add_raw(Catalog& catalog) {
  const auto column = [](std::string name) {
    Column made = Column::bytes(std::move(name));
    // Longer cells would make lines that no editor likes.
    made.longest_inline = 1024;
    return made;
  };
  for (const std::string_view word : {"raw", "bytes"}) {
    catalog.encodings.push_back(
        {.word = word, .column_suffix = "raw", .use = Use::carried, .column = column});
  }
}

}  // namespace tor::layout
