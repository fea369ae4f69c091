#include "codec/layout/coded_record.hpp"

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "codec/layout/constants.hpp"
#include "codec/layout/fixed_row.hpp"

namespace tor::layout {
namespace {

constexpr std::uint64_t longest_constant = 64;

/// Equal for cells that differ only in spacing, letter case or the sign for times.
std::string wording(std::string_view cell) {
  std::string text = lower(cell);
  std::erase(text, ' ');
  for (std::size_t at = 0; (at = text.find("×")) != text.npos;) {
    text.replace(at, std::string_view("×").size(), "*");
  }
  return text;
}

bool is_unsigned(const FlatType& type, std::size_t most_bits) {
  const NumberType& number = type.number;
  return type.base == FlatType::Base::number && !number.is_signed && !number.is_float &&
         number.fills_word() && number.bits <= most_bits && type.names.empty();
}

bool same_type(const FlatType& a, const FlatType& b) {
  const auto parts = [](const FlatType& type) {
    const NumberType& number = type.number;
    return std::tuple(type.base, number.size, number.bits, number.is_signed, number.is_float,
                      number.big_endian && number.size > 1, type.counts, type.names);
  };
  return parts(a) == parts(b);
}

}  // namespace

/// Takes the next row of the table, and checks it a cell at a time.
class CodedRecord::Row {
 public:
  Row(CodedRecord& record, std::string_view name)
      : record_(record), table_(*record.table_), made_{name} {
    if (record.rows_ == table_.rows.size()) {
      throw PageError(table_.file, table_.rows.empty() ? table_.line : table_.rows.back().line,
                      fmt::format("expected a further row, \"{}\", which the {} codec reads", name,
                                  table_.page));
    }
    row_ = &table_.rows[record.rows_++];
    if (table_.cell(*row_, "Name") != name) fail("Name", fmt::format("\"{}\" here", name));
    reject_rule(table_, *row_);
  }

  const CodedField& made() const { return made_; }

  void read_type(std::string_view assumed, bool any_order) {
    // Where the row depends on a case, as in `u16, u32`, there are only words to compare.
    if (assumed.find(',') != assumed.npos) {
      if (table_.big_endian || wording(cell("Type")) != wording(assumed)) fail_type(assumed);
      return;
    }
    try {
      type_.emplace(cell("Type"), table_.big_endian);
    } catch (const SyntaxError& error) {
      table_.fail(*row_, "Type: " + error.message);
    }
    if (!assumed.empty() &&
        !same_type(*type_, FlatType(assumed, any_order && type_->number.big_endian)))
      fail_type(assumed);
    made_.number = type_->number;
    made_.size = type_->is_bytes() ? type_->count().value_or(0) : type_->item_size();
  }

  void require_unsigned(std::size_t most_bits, bool as_array) const {
    if (is_unsigned(*type_, most_bits) && type_->is_array() == as_array) return;
    fail("Type",
         fmt::format("{} of up to {} bits",
                     as_array ? "an array of unsigned numbers" : "an unsigned number", most_bits));
  }

  void require_raw() const {
    if (type_->base != FlatType::Base::raw || made_.size == 0 || made_.size > longest_constant) {
      fail("Type", fmt::format("raw[1] to raw[{}]", longest_constant));
    }
  }

  /// `u32[count]`, or `u32[]` of the size `4 × count`. Returns the words of its Size.
  std::string counted_size(std::string_view count) const {
    const std::string& given = type_->counts.front();
    if (!given.empty() && given != count) fail("Type", fmt::format("{} items", count));
    return !given.empty() && cell("Size").empty() ? "" : fmt::format("{} × {}", made_.size, count);
  }

  void read_offset(std::string_view assumed) {
    const std::string offset = cell("Offset");
    if (!assumed.empty()) {
      if (wording(offset) != wording(assumed)) fail("Offset", fmt::format("\"{}\"", assumed));
      record_.varies_ = true;
    } else if (!follows(offset) && (record_.varies_ || fixed_number(offset) != record_.size_)) {
      fail("Offset", record_.varies_ ? "\"next\"" : fmt::format("{0} ({0:#x})", record_.size_));
    }
    if (!record_.varies_) made_.offset = record_.size_;
  }

  void read_varying_size(std::string_view assumed) const {
    if (wording(cell("Size")) != wording(assumed)) fail("Size", fmt::format("\"{}\"", assumed));
    record_.varies_ = true;
  }

  void read_size(std::string_view assumed) const {
    if (!assumed.empty()) return read_varying_size(assumed);
    if (const std::string size = cell("Size"); !size.empty() && fixed_number(size) != made_.size) {
      table_.fail(*row_, fmt::format("Size: {} is {}, not {}", cell("Type"),
                                     counted(made_.size, "byte"), size));
    }
    if (!record_.varies_) record_.size_ += made_.size;
  }

  void require_no_value() const {
    if (!cell("Value").empty()) fail("Value", "none, and works the field out or keeps it as data");
  }

  void read_constant(const Assumed& assumed) {
    const std::string whole = cell("Value");
    std::string_view value = whole;
    if (take_word(value, "usually") != assumed.usually || value.empty()) {
      fail("Value", assumed.usually ? "\"usually\" and a constant" : "one constant");
    }
    try {
      made_.constant = type_->is_bytes() ? bytes_constant(value, made_.size,
                                                          type_->base == FlatType::Base::characters)
                                         : bytes_of_number(value);
    } catch (const SyntaxError& error) {
      table_.fail(*row_, "Value: " + error.message);
    }
    made_.in_hex = value.starts_with("0x");
    if (!assumed.bytes.empty() && made_.constant != assumed.bytes) {
      fail("Value", show_constant(assumed.bytes));
    }
  }

 private:
  std::string cell(std::string_view column) const { return cell_of(table_, *row_, column); }

  [[noreturn]] void fail(std::string_view column, std::string_view assumed) const {
    const std::string found = cell(column);
    table_.fail(*row_, fmt::format("{}: the {} codec expects {}, found {}", column, table_.page,
                                   assumed, found.empty() ? "nothing" : found));
  }

  [[noreturn]] void fail_type(std::string_view assumed) const {
    fail("Type", fmt::format("{}{}", assumed, table_.big_endian ? ", little-endian" : ""));
  }

  std::string bytes_of_number(std::string_view value) const {
    const std::optional<Int> number = number_constant(value, made_.number);
    if (!number) fail("Value", "one constant");
    Bytes bytes(made_.size, 0);
    made_.number.store(bytes.data(), static_cast<Cell>(*number));
    return std::string(as_text(bytes));
  }

  CodedRecord& record_;
  const PageTable& table_;
  const PageRow* row_ = nullptr;
  std::optional<FlatType> type_;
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
                                table_->page, table_->cell(row, "Name")));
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
