// Reads the rows of one load-order table.

#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/formats/zone/layout.hpp"
#include "codec/layout/analysis/bind.hpp"
#include "codec/layout/parse/expressions.hpp"
#include "codec/layout/parse/type_cell.hpp"

namespace tor::zone {
namespace {

constexpr std::size_t most_columns = 1000;
constexpr std::string_view count_in_stream = "stream";

/// "masks[0].image" becomes "masks_0_image".
std::string column_stem(std::string_view name) {
  std::string stem;
  for (const char letter : name) {
    if (letter != ']') stem += letter == '[' || letter == '.' ? '_' : letter;
  }
  return stem;
}

class FieldReader {
 public:
  FieldReader(const Layouts& layouts, Layout& layout)
      : layouts_(layouts), layout_(layout), table_(*layout.table) {}

  void read() {
    layout_.columns = {Column::position("path", Type::text), Column::step("element")};
    for (const PageRow& row : table_.rows) {
      row_ = &row;
      read_row(layout_.fields.emplace_back());
    }
    for (Field& field : layout_.fields) {
      row_ = field.row;
      if (field.kind == Kind::asset) read_asset_type(field);
    }
    fill_gaps();
  }

 private:
  std::string_view cell(std::string_view column) const { return table_.cell(*row_, column); }

  [[noreturn]] void expected(std::string_view column, std::string_view what) const {
    table_.fail(*row_, fmt::format("{}: expected {}, found \"{}\"", column, what, cell(column)));
  }

  std::size_t add_column(Column column) {
    if (!taken_.insert(lower(column.name)).second) {
      table_.fail(*row_, fmt::format("the column \"{}\" is repeated or reserved", column.name));
    }
    if (layout_.columns.size() == most_columns) {
      table_.fail(*row_, fmt::format("a record has at most {} columns", most_columns));
    }
    layout_.columns.push_back(std::move(column));
    return layout_.columns.size() - 1;
  }

  void read_row(Field& field) {
    field.row = row_;
    field.name = cell("Field");
    const std::string stem = column_stem(field.name);
    if (!is_identifier(stem) || stem.size() > 64 ||
        !layout_.by_name.emplace(field.name, &field).second) {
      expected("Field", "a name of up to 64 letters, digits and underscores, used once");
    }
    field.at = table_.number(*row_, "At", layout_.size);
    const std::string kind = lower(cell("Kind"));
    field.shared = kind == "shared array";
    if (kind == "embedded") {
      read_embedded(field);
    } else if (kind == "string" || kind == "asset" || kind == "array" || field.shared) {
      read_pointer(field, kind, stem);
    } else if (kind == "type") {
      field.kind = Kind::type;
      field.size = 4;
      field.column = add_column(Column::named(stem, layouts_.type_names));
    } else {
      read_numbers(field, kind, stem);
    }
    reject_unused_cells(field);
    if (field.size > layout_.size - field.at) {
      table_.fail(*row_, fmt::format("\"{}\" ends at {:#x}, past the record's {:#x} bytes",
                                     field.name, field.at + field.size, layout_.size));
    }
    if (field.kind == Kind::number) return;
    layout_.pieces.push_back({field.kind, field.at, field.size, field.column, &field});
    if (field.kind != Kind::type) layout_.steps.push_back(&field);
  }

  /// A cell that the walk would ignore is a mistake, such as a Count beside an asset.
  void reject_unused_cells(const Field& field) const {
    const bool array = field.kind == Kind::array;
    const bool embedded = field.kind == Kind::embedded;
    const bool asset = field.kind == Kind::asset;
    for (const auto& [column, used] : {std::pair{"Align", array},
                                       {"Block", array},
                                       {"Count", array || embedded},
                                       {"Element", array || embedded || asset},
                                       {"Unless", array || asset || field.kind == Kind::string}}) {
      if (!used && !cell(column).empty()) expected(column, "nothing in a row of this kind");
    }
  }

  void read_numbers(Field& field, const std::string& kind, const std::string& stem) {
    layout::TypeCell cell;
    try {
      cell = layout::parse_type(kind, table_.big_endian);
    } catch (const layout::CellError&) {
      cell = {};
    }
    const auto* item = cell.type.leaf().as<layout::model::Number>();
    const bool is_array = cell.type.as<layout::model::Array>() != nullptr;
    const auto count =
        static_cast<std::size_t>(is_array ? layout::constant_of(cell.type.count()).value_or(0) : 1);
    if (count == 0 || count > most_columns || item == nullptr || !cell.type.is_simple() ||
        cell.condition || item->is_string_offset || !item->type.fills_word() ||
        item->type.big_endian) {
      expected("Kind",
               "string, asset, array, shared array, embedded, type, or a little-endian number "
               "like u16, i32 or f32[3]");
    }
    const layout::NumberType& number = item->type;
    field.size = count * number.size;
    field.countable = !is_array && !number.is_signed && !number.is_float;
    field.column = layout_.columns.size();
    for (std::size_t at = 0; at < count; ++at) {
      const Column column = number.column(is_array ? fmt::format("{}_{}", stem, at) : stem);
      layout_.pieces.push_back(
          {Kind::number, field.at + at * number.size, number.size, add_column(column), &field});
    }
  }

  void read_element(Field& field) const {
    const auto found = layouts_.records.find(cell("Element"));
    if (found == layouts_.records.end()) {
      expected("Element", field.kind == Kind::array ? "a size in bytes or the name of a record"
                                                    : "the name of a record");
    }
    field.element = &found->second;
    field.stride = field.element->size;
  }

  void read_embedded(Field& field) {
    field.kind = Kind::embedded;
    read_element(field);
    if (!cell("Count").empty()) field.repeat = table_.number(*row_, "Count", layout_.size);
    if (field.repeat == 0U) expected("Count", "at least 1");
    field.size = field.stride * field.repeat.value_or(1);
    field.first_child = layout_.children;
    layout_.children += field.repeat.value_or(1);
  }

  void read_pointer(Field& field, std::string_view kind, const std::string& stem) {
    field.kind = kind == "string" ? Kind::string : kind == "asset" ? Kind::asset : Kind::array;
    field.size = pointer_size;
    field.column = add_column(Column::text(stem + "_ptr").or_null());
    if (field.kind == Kind::string) field.content_column = add_column(Column::text(stem).or_null());
    if (field.kind != Kind::array) return;

    field.align = table_.number(*row_, "Align", 4096);
    if (!std::has_single_bit(field.align)) expected("Align", "a power of two");
    if (!cell("Block").empty()) field.block = table_.number(*row_, "Block", block_count - 1);
    if (cell("Count") == count_in_stream) {
      if (field.shared) expected("Count", "a count that a back reference can use");
      field.count_column = add_column(Column::unsigned_bits(stem + "_count", 32).or_null());
    }
    if (parse_number(cell("Element"))) {
      field.stride = table_.number(*row_, "Element", 1 << 20);
      if (field.stride == 0) expected("Element", "at least 1 byte");
      if (field.block == runtime_block) return;
      field.content_column = add_column(Column::bytes(stem + "_data").or_null());
      field.file_column = add_column(Column::position(stem + "_file"));
    } else {
      if (field.block == runtime_block) expected("Element", "a size, as block 4 reads no bytes");
      read_element(field);
    }
  }

  void read_asset_type(Field& field) const {
    const std::string_view element = cell("Element");
    const auto source = layout_.by_name.find(element);
    if (source != layout_.by_name.end() && source->second->kind == Kind::type) {
      field.type_at = source->second->at;
      return;
    }
    const std::optional<std::uint64_t> number = parse_number(element);
    if (!number || !layouts_.types.contains(static_cast<Cell>(*number))) {
      expected("Element", "a number from the table of types, or a field of kind type");
    }
    field.asset_type = *number;
  }

  void fill_gaps() {
    std::vector<Piece> named = std::exchange(layout_.pieces, {});
    std::ranges::sort(named, {},
                      [](const Piece& piece) { return std::pair(piece.at, piece.field->row); });
    std::size_t end = 0;
    std::size_t rest = 0;
    const auto gap_until = [&](std::size_t at) {
      if (at == end) return;
      layout_.pieces.push_back({Kind::gap, end, at - end, layout_.columns.size(), nullptr, rest});
      rest += at - end;
    };
    for (const Piece& piece : named) {
      if (piece.at < end) {
        table_.fail(*piece.field->row,
                    fmt::format("\"{}\" at {:#x} overlaps \"{}\"", piece.field->name, piece.at,
                                layout_.pieces.back().field->name));
      }
      gap_until(piece.at);
      layout_.pieces.push_back(piece);
      end = piece.at + piece.size;
    }
    gap_until(layout_.size);
    if (rest == 0) return;
    layout_.rest_column = layout_.columns.size();
    layout_.columns.push_back(
        {"rest", Type::bytes, static_cast<Cell>(rest), static_cast<Cell>(rest)});
  }

  const Layouts& layouts_;
  Layout& layout_;
  const PageTable& table_;
  const PageRow* row_ = nullptr;
  /// SQL adds `file` and `entry`, and does not tell letter cases apart.
  std::set<std::string> taken_{"path", "element", "rest", "file", "entry"};
};

/// "cellCount", "planes.cellCount" through an embedded record, or the same from an asset's root.
Operand find_operand(const Layouts& layouts, const Layout& own, std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  Operand operand;
  const Layout* layout = &own;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const auto found = layout->by_name.find(parts[at]);
    if (found == layout->by_name.end()) {
      const std::optional<Cell> type = layouts.type_names->number_of(parts[at]);
      if (at != 0 || !type || layouts.types.at(*type).layout == nullptr) break;
      operand.root = layout = layouts.types.at(*type).layout;
      continue;
    }
    const Field& field = *found->second;
    operand.at += field.at;
    operand.size = field.size;
    if (field.countable && at + 1 == parts.size()) return operand;
    if (field.kind != Kind::embedded || field.repeat) break;
    layout = field.element;
  }
  throw layout::CellError{
      fmt::format("expected an unsigned field of {}, found \"{}\"", layout->name, name)};
}

}  // namespace

void read_fields(const Layouts& layouts, Layout& layout) {
  FieldReader(layouts, layout).read();
}

void read_counts(const Layouts& layouts, Layout& layout) {
  const PageTable& table = *layout.table;
  for (Field& field : layout.fields) {
    const auto parse = [&](std::string_view column) {
      Count count;
      const auto resolve = [&](const layout::Reference& named) {
        if (named.aspect != layout::Aspect::value) {
          throw layout::CellError{"expected numbers and fields, found a function"};
        }
        count.operands.push_back(find_operand(layouts, layout, named.name));
        return layout::Binding{count.operands.size() - 1};
      };
      const std::string_view text = table.cell(*field.row, column);
      try {
        if (text.find('"') != text.npos) {
          throw layout::CellError{"expected numbers and fields, found text"};
        }
        count.expression =
            layout::bind_names(*layout::parse_expr(text, layout::Precedence::as_in_c), resolve)
                .expr;
        return count;
      } catch (const layout::CellError& error) {
        table.fail(*field.row, fmt::format("{}: {}", column, error.message));
      }
    };
    if (field.kind == Kind::array && !field.count_column) field.count = parse("Count");
    if (!table.cell(*field.row, "Unless").empty()) field.unless = parse("Unless");
  }
}

}  // namespace tor::zone
