// The new values that an edit gives a cell. They are as harmless as can be, a letter for a letter
// and a number for its neighbour, so that a rejection is more likely the writer's fault.
#include <fmt/format.h>

#include <array>

#include "codec/base/text.hpp"
#include "codec/core/text_encoding.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/row_tree.hpp"
#include "harness/jobs/cross_check/edit.hpp"

namespace tor::cross {
namespace {

constexpr std::size_t most_ways = 6;

/// A change to some bytes, which may be too many to copy for each way of an edit.
struct Splice {
  std::size_t offset = 0;
  std::size_t removed = 0;
  std::string inserted;

  Bytes applied_to(ByteSpan bytes) const {
    Bytes result(bytes.first(offset));
    result.append(as_bytes(inserted));
    result.append(bytes.subspan(offset + removed));
    return result;
  }

  std::string describe(ByteSpan bytes) const {
    if (removed == inserted.size()) {
      return fmt::format("{} -> {} at byte {}", show_bytes(bytes.subspan(offset, removed)),
                         show_bytes(as_bytes(inserted)), offset);
    }
    return fmt::format("{} -> {} bytes, at byte {}", bytes.size(),
                       bytes.size() - removed + inserted.size(), offset);
  }
};

/// Finds changes to text or bytes that fit a column. Text stays made of whole characters.
class Splicer {
 public:
  Splicer(ByteSpan bytes, const Column& column, Variation variation)
      : bytes_(bytes), column_(column), variation_(variation), text_(as_text(bytes)) {
    if (column.encoding) {
      decoded_ = column.encoding->decode(bytes);
      text_ = decoded_ ? std::string_view(*decoded_) : std::string_view();
    }
    is_text_ = is_utf8(text_);
    // A few places of each sort, as a letter may be part of a control such as {colour}.
    add_places([](char byte) { return is_letter(byte); });
    add_places([](char byte) { return byte >= '0' && byte <= '9'; });
    add_places([](char) { return true; });
  }
  Splicer(const Splicer&) = delete;
  Splicer& operator=(const Splicer&) = delete;

  /// `way_of` makes the way that applies a splice.
  std::vector<Edit> edits(const std::function<Edit::Way(const Splice&)>& way_of) const {
    std::vector<Edit> result;
    // Bytes that are no text of their encoding have no characters to edit.
    if (column_.encoding && !decoded_) return result;
    const auto add = [&](std::string_view kind, const std::vector<Splice>& splices) {
      Edit& edit = result.emplace_back(Edit{kind});
      for (const Splice& splice : splices) {
        if (edit.ways.size() == most_ways) break;
        if (const std::optional<Splice> fitting = in_bytes(splice))
          edit.ways.push_back(way_of(*fitting));
      }
    };
    add("changed", changed());
    add("longer", longer());
    add("shorter", shorter());
    return result;
  }

 private:
  static bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

  bool starts_character(std::size_t at) const { return !is_text_ || (text_[at] & 0xC0) != 0x80; }

  std::string_view character_at(std::size_t at) const {
    return text_.substr(at, is_text_ ? utf8_length(text_.substr(at)) : 1);
  }

  void add_places(bool (*wanted)(char)) {
    const std::size_t enough = places_.size() + 4;
    for (std::size_t step = 0; step < text_.size() && places_.size() < enough; ++step) {
      const std::size_t at = (variation_.seed % text_.size() + step) % text_.size();
      if (starts_character(at) && wanted(text_[at])) places_.push_back(at);
    }
  }

  std::vector<Splice> changed() const {
    std::vector<Splice> splices;
    for (const std::size_t at : places_) {
      const std::string_view old = character_at(at);
      // The lowest bit gives a neighbour: b for c, 6 for 7. That of a and of z is no letter.
      std::string neighbour(old);
      neighbour.back() = static_cast<char>(old.back() ^ 1);
      if (is_letter(old.back()) && !is_letter(neighbour.back()))
        neighbour.back() = static_cast<char>(old.back() ^ 3);
      splices.push_back({at, old.size(), neighbour});
      // An alphabet may lack that neighbour, but has what the text is made of.
      const auto other = std::ranges::find_if(
          places_, [&](std::size_t place) { return character_at(place) != old; });
      if (other != places_.end())
        splices.push_back({at, old.size(), std::string(character_at(*other))});
    }
    return splices;
  }

  /// By an odd number first, which puts what follows off any alignment.
  std::vector<Splice> longer() const {
    // A count of blocks or sectors goes stale only after much growth, which names do not allow.
    const std::array<std::size_t, 3> odd{1, 3, column_.type == Type::text ? 5U : 4097U};
    const std::array<std::size_t, 6> counts{odd.at(variation_.round % 3), 1, 2, 4, 8, 16};
    std::vector<Splice> splices;
    const auto repeat = [&](std::size_t at, std::string_view character) {
      for (const std::size_t count : counts) {
        Splice& splice = splices.emplace_back(Splice{at});
        for (std::size_t made = 0; made < count; ++made) splice.inserted += character;
      }
    };
    for (const std::size_t at : places_) repeat(at, character_at(at));
    for (const std::string_view character : {"a", "A", "0"}) repeat(0, character);
    return splices;
  }

  /// Never to nothing, which many formats rightly forbid.
  std::vector<Splice> shorter() const {
    std::vector<Splice> splices;
    for (const std::size_t at : places_) {
      std::size_t end = at;
      for (std::size_t count = 1; count <= 16 && end < text_.size(); ++count) {
        end += character_at(end).size();
        if (std::has_single_bit(count) && end - at < text_.size())
          splices.push_back({at, end - at});
      }
    }
    return splices;
  }

  /// The same change to the cell's own bytes. Nothing if the column cannot hold the result.
  std::optional<Splice> in_bytes(Splice splice) const {
    if (column_.encoding) {
      try {
        const Bytes text = splice.applied_to(as_bytes(text_));
        splice = {0, bytes_.size(), column_.encoding->encode(as_text(text))};
      } catch (const TextEncoding::Error&) {
        return std::nullopt;
      }
    }
    const auto size = static_cast<Cell>(bytes_.size() - splice.removed + splice.inserted.size());
    if (size < column_.min || size > column_.max) return std::nullopt;
    return splice;
  }

  ByteSpan bytes_;
  const Column& column_;
  Variation variation_;
  std::optional<std::string> decoded_;
  std::string_view text_;
  bool is_text_ = false;
  std::vector<std::size_t> places_;
};

/// 1.5 for 1, and 1 for what is zero, tiny, infinite or not a number.
Cell other_float(Type type, Cell bits) {
  const int fraction = type == Type::f16 ? 10 : type == Type::f32 ? 23 : 52;
  const Cell highest = type == Type::f16 ? 0x1F : type == Type::f32 ? 0xFF : 0x7FF;
  const Cell exponent = bits >> fraction & highest;
  if (exponent == 0 || exponent == highest) return highest / 2 << fraction;
  return bits ^ Cell { 1 } << (fraction - 1);
}

/// Some may not fit the column.
std::vector<Cell> other_numbers(const EditSite& site, std::size_t column, Variation variation) {
  const Table& table = *site.table;
  const Column& rules = table.schema().columns[column];
  const Cell old = table[site.row][column];
  if (rules.type == Type::f16 || rules.type == Type::f32 || rules.type == Type::f64)
    return {other_float(rules.type, old)};
  std::vector<Cell> numbers;
  if (rules.names) {
    for (const auto& named : rules.names->by_number()) numbers.push_back(named.first);
    const std::size_t first = numbers.empty() ? 0 : variation.seed % numbers.size();
    std::rotate(numbers.data(), numbers.data() + first, numbers.data() + numbers.size());
  }
  const auto bits = static_cast<std::uint64_t>(old);
  const std::uint64_t step = variation.round % 2 == 0 ? 1 : UINT64_MAX;
  for (const std::uint64_t near : {bits + step, bits - step})
    numbers.push_back(static_cast<Cell>(near));
  // What another row has is likely to be allowed.
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (table[row].get(column).value_or(old) == old) continue;
    numbers.push_back(table[row][column]);
    break;
  }
  numbers.insert(numbers.end(), {static_cast<Cell>(bits * 2), old / 2});
  return numbers;
}

/// Sets the cell in a copy of the site's node, and says how it has changed.
std::string set_cell(const EditSite& site, std::size_t column, Table& copy, Cell value) {
  std::size_t first = site.row;
  std::size_t end = first + 1;
  // Each step of a unit repeats its key.
  const std::optional<std::size_t> step = copy.schema().step_column();
  if (step && std::ranges::count(copy.schema().key, column) > 0) {
    while (first > 0 && copy[first][*step] != 0) --first;
    while (end < copy.size() && copy[end][*step] != 0) ++end;
  }
  for (std::size_t row = first; row < end; ++row) copy[row][column] = value;
  return show_transition(*site.table, site.row, copy, site.row, column);
}

}  // namespace

std::vector<Edit> cell_edits(const EditSite& site, std::size_t column, Variation variation) {
  const Table& table = *site.table;
  const Schema& schema = table.schema();
  const Cell old = table[site.row][column];
  if (schema.columns[column].in_heap()) {
    const ByteSpan bytes = table.bytes(old);
    return Splicer(bytes, schema.columns[column], variation).edits([&](const Splice& splice) {
      return [site, column, bytes, splice](Node& node, Tree& tree) {
        Table& copy = *node.content.find(site.table->schema().name);
        const std::string change =
            set_cell(site, column, copy, copy.borrow(tree.own(splice.applied_to(bytes))));
        return copy.schema().columns[column].type == Type::text ? change : splice.describe(bytes);
      };
    });
  }
  Edit edit{"changed"};
  for (const Cell number : other_numbers(site, column, variation)) {
    if (number == old || edit.ways.size() == most_ways || !table.misfit(column, number).empty())
      continue;
    edit.ways.emplace_back([site, column, number](Node& node, Tree&) {
      return set_cell(site, column, *node.content.find(site.table->schema().name), number);
    });
  }
  return {edit};
}

std::vector<Edit> entry_edits(const EditSite& site, Variation variation) {
  const Column any_bytes = Column::bytes("");
  const ByteSpan bytes = own_bytes(*site.entry);
  return Splicer(bytes, any_bytes, variation).edits([&](const Splice& splice) {
    return [site, bytes, splice](Node&, Tree& tree) {
      const ByteSpan edited = tree.own(splice.applied_to(bytes));
      replace_with_bytes(copy_of(*site.entry, tree), edited);
      return splice.describe(bytes);
    };
  });
}

void replace_with_bytes(Node& entry, ByteSpan bytes) {
  entry.format = &raw_format();
  entry.children.clear();
  entry.content = {};
  entry.content.kept[{KeptKind::carried, "data"}] = {bytes};
}

}  // namespace tor::cross
