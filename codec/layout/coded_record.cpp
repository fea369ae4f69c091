#include "codec/layout/coded_record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "codec/layout/parse/described_field.hpp"
#include "codec/layout/parse/type_cell.hpp"

namespace tor::layout {
namespace {

constexpr std::uint64_t longest_constant = 64;

/// That of its items, if it is an array. A single byte has no order.
NumberType number_in(const model::Type& type) {
  const auto* number = type.leaf().as<model::Number>();
  NumberType found = number != nullptr ? number->type : NumberType{};
  found.big_endian = found.big_endian && found.size > 1;
  return found;
}

bool is_text(const model::Type& type) {
  return type.as<model::ByteString>() != nullptr && type.as<model::ByteString>()->encoding->is_text;
}

bool same_type(const model::Type& a, const model::Type& b) {
  return a.form.index() == b.form.index() && number_in(a) == number_in(b) &&
         is_text(a) == is_text(b) && same_expr(a.count(), b.count());
}

}  // namespace

/// Takes the next row of the table, and holds each side of it against what the codec assumes.
class CodedRecord::Row {
 public:
  Row(CodedRecord& record, std::string_view name)
      : record_(record), table_(*record.table_), made_{name} {
    if (record.rows_ == table_.rows.size()) {
      throw PageError(table_.file, table_.rows.empty() ? table_.line : table_.rows.back().line,
                      fmt::format("expected a further row, \"{}\", which the {} codec reads", name,
                                  table_.page));
    }
    row_ = parse_described(table_, table_.rows[record.rows_++]);
    if (row_.name != name) fail("Name", fmt::format("\"{}\" here", name), {row_.name});
    if (!row_.rule.empty()) {
      row_.source.fail(
          "Rule", fmt::format("expected nothing, as the {} codec names its own rules, found \"{}\"",
                              table_.page, row_.rule));
    }
  }

  const CodedField& made() const { return made_; }

  void read_type(std::string_view assumed, bool any_order) {
    const std::string wanted =
        fmt::format("{}{}", assumed, table_.big_endian ? ", little-endian" : "");
    // Where the row depends on a case, as in `u16, u32`, there are only words to compare.
    if (assumed.find(',') != assumed.npos) {
      if (table_.big_endian || !row_.type_cell.says(assumed)) fail_type(wanted);
      return;
    }
    if (!row_.type_error.empty()) row_.source.fail("Type", row_.type_error);
    made_.number = number_in(row_.type);
    made_.size = row_.type.as<model::ByteString>() ? row_.type_size.value_or(0) : made_.number.size;
    const auto* number = row_.type.leaf().as<model::Number>();
    if (number != nullptr && number->is_string_offset) fail_type("no offset of a string");
    if (!assumed.empty() &&
        !same_type(row_.type, parse_type(assumed, any_order && made_.number.big_endian).type)) {
      fail_type(wanted);
    }
  }

  void require_unsigned(std::size_t most_bits, bool as_array) const {
    const NumberType& number = made_.number;
    if (number.size > 0 && !number.is_signed && !number.is_float && number.fills_word() &&
        number.bits <= most_bits && (row_.type.as<model::Array>() != nullptr) == as_array) {
      return;
    }
    fail_type(fmt::format("{} of up to {} bits",
                          as_array ? "an array of unsigned numbers" : "an unsigned number",
                          most_bits));
  }

  void require_raw() const {
    if (!row_.type.as<model::ByteString>() || is_text(row_.type) || made_.size == 0 ||
        made_.size > longest_constant) {
      fail_type(fmt::format("raw[1] to raw[{}]", longest_constant));
    }
  }

  /// `u32[count]`, or `u32[]` of the size `4 × count`. Returns the words of its Size.
  std::string counted_size(std::string_view count) const {
    const ExprPtr given = row_.type.count();
    if (given && !same_expr(given, make_expr(Reference{.name = std::string(count)})))
      fail_type(fmt::format("{} items", count));
    return given && row_.size_cell.text.empty() ? "" : fmt::format("{} × {}", made_.size, count);
  }

  void read_offset(std::string_view assumed) {
    const Prose& cell = row_.offset_cell;
    if (!assumed.empty()) {
      if (!cell.says(assumed)) fail("Offset", fmt::format("\"{}\"", assumed), cell);
      record_.varies_ = true;
    } else if (!cell.text.empty() && (record_.varies_ || row_.place.offset != record_.size_)) {
      fail("Offset", record_.varies_ ? "\"next\"" : fmt::format("{0} ({0:#x})", record_.size_),
           cell);
    }
    if (!record_.varies_) made_.offset = record_.size_;
  }

  void read_varying_size(std::string_view assumed) const {
    if (!row_.size_cell.says(assumed)) fail("Size", fmt::format("\"{}\"", assumed), row_.size_cell);
    record_.varies_ = true;
  }

  void read_size(std::string_view assumed) const {
    if (!assumed.empty()) return read_varying_size(assumed);
    if (!row_.size_cell.text.empty() && row_.size != made_.size) {
      row_.source.fail("Size", fmt::format("{} is {}, not {}", row_.type_cell.text,
                                           counted(made_.size, "byte"), row_.size_cell.text));
    }
    if (!record_.varies_) record_.size_ += made_.size;
  }

  void require_no_value() const {
    if (row_.value_cell.text.empty()) return;
    fail("Value", "none, and works the field out or keeps it as data", row_.value_cell);
  }

  void read_constant(const Assumed& assumed) {
    if (!row_.value_error.empty()) row_.source.fail("Value", row_.value_error);
    const model::Constraint* value = row_.value.get();
    if (value == nullptr || value->usually != assumed.usually ||
        value->numbers.size() + value->bytes.size() != 1) {
      fail("Value", assumed.usually ? "\"usually\" and a constant" : "one constant",
           row_.value_cell);
    }
    made_.constant = row_.source.in_cell("Value", [&] {
      return value->bytes.empty() ? made_.number.bytes_of(value->numbers.front())
                                  : value->bytes.front().as_bytes(made_.size, is_text(row_.type));
    });
    made_.in_hex = value->in_hex;
    if (!assumed.bytes.empty() && made_.constant != assumed.bytes)
      fail("Value", show_constant(assumed.bytes), row_.value_cell);
  }

 private:
  [[noreturn]] void fail(std::string_view column, std::string_view assumed,
                         const Prose& found) const {
    row_.source.fail(column, fmt::format("the {} codec expects {}, found {}", table_.page, assumed,
                                         found.text.empty() ? "nothing" : found.text));
  }
  [[noreturn]] void fail_type(std::string_view assumed) const {
    fail("Type", assumed, row_.type_cell);
  }

  CodedRecord& record_;
  const PageTable& table_;
  DescribedField row_;
  CodedField made_;
};

CodedField CodedRecord::field(std::string_view name, const Assumed& assumed,
                              std::size_t most_bits) {
  Row row(*this, name);
  row.read_type(assumed.type, assumed.any_order);
  if (assumed.type.empty()) row.require_unsigned(most_bits, /*as_array=*/false);
  row.read_offset(assumed.offset);
  row.read_size(assumed.size);
  row.require_no_value();
  return row.made();
}

CodedField CodedRecord::array(std::string_view name, const CodedField& count,
                              std::size_t most_bits) {
  Row row(*this, name);
  row.read_type({}, false);
  row.require_unsigned(most_bits, /*as_array=*/true);
  row.read_offset({});
  row.read_varying_size(row.counted_size(count.name));
  row.require_no_value();
  return row.made();
}

CodedField CodedRecord::constant(std::string_view name, const Assumed& assumed) {
  Row row(*this, name);
  row.read_type(assumed.type, assumed.any_order);
  if (assumed.type.empty()) row.require_raw();
  row.read_offset(assumed.offset);
  row.read_size(assumed.size);
  row.read_constant(assumed);
  return row.made();
}

void CodedRecord::require_no_more_rows() const {
  if (rows_ == table_->rows.size()) return;
  const PageRow& row = table_->rows[rows_];
  table_->fail(row, fmt::format("the {} codec reads no further row of this record, found \"{}\"",
                                table_->page, parse_described(*table_, row).name));
}

void CodedField::expect_number(Reader& in, Rule rule) const {
  const std::uint64_t wanted = load(as_bytes(constant).data());
  const std::uint64_t found = read(in, Use::derived);
  in.require(!in_hex || found == wanted, rule, "expected {:#x}, found {:#x}", wanted, found);
  in.require(found == wanted, rule, "expected {}, found {}", wanted, found);
}

std::optional<Bytes> CodedField::set_in(const Node& node, std::uint64_t value) const {
  return with_field(node, name, number.stored(std::min(value, number.mask())));
}

}  // namespace tor::layout
