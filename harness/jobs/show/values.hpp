#pragma once

#include <unordered_map>

#include "harness/jobs/show/parts.hpp"

namespace tor::show {

/// Writes values as text, through the code that writes the cells of rows.
class Values {
 public:
  /// The `tree` of --json, as JSON text: that of an entry, or of any part.
  std::string json(const Node& node);
  std::string json(const Parts& parts, PartId id);

  /// For people, on one line. Text is cut after `most` bytes, and raw bytes after 16. For a part
  /// with no value it says what the part is, or is empty.
  std::string text(const Parts& parts, PartId id, std::size_t most = 100);

 private:
  /// A table of one cell, for the values of one field.
  struct Holder {
    explicit Holder(const Column& column) : schema{.columns = {column}}, table(schema) {
      table.add_row();
    }

    Schema schema;
    Table table;
  };

  const Table& hold(const Outline::Item& item);
  void append_node(std::string& out, const Node& node);

  /// Appends nothing, and returns false, for an item that has no value or was not read.
  bool append_item(std::string& out, const Node& node, const Outline::Item& item);

  std::unordered_map<const Outline::Field*, Holder> holders_;
};

/// Whether its value is raw bytes, and not a number or text.
bool is_raw(const Parts& parts, PartId id);

/// "#3 png, 120 bytes"
std::string describe_entry(const Node& node);

}  // namespace tor::show
