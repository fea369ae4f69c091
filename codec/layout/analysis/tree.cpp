#include "codec/layout/analysis/tree.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>
#include <span>
#include <utility>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/lookup.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t most_fields = 20'000;

/// The rows of the page whose arrays of numbers are needed as arrays, and so cannot be columns.
using WholeArrays = std::set<const PageRow*>;

const NumberType* bits_in(const model::Field& row) {
  const auto* number = row.type.as<model::Number>();
  return number != nullptr && number->type.shares_word() ? &number->type : nullptr;
}

/// Whether the file decides if the row is there, where it lies or what its bytes stand for.
bool varies(const model::Field& row) {
  const auto* array = row.type.as<model::Array>();
  const auto* substream = row.type.as<model::Substream>();
  return row.condition || (row.place.at && !constant_of(row.place.at)) ||
         (array != nullptr && !constant_of(array->count)) ||
         (substream != nullptr && substream->transform != nullptr);
}

class TreeBuilder {
 public:
  /// With no `whole`, every array is left whole.
  explicit TreeBuilder(const WholeArrays* whole, bool is_shallow = false)
      : whole_(whole), is_shallow_(is_shallow) {}

  FieldTree run(const model::Page& page) {
    const model::Record& record = page.records.front();
    Field& root = tree_.emplace_back();
    root.type = {model::RecordUse{&record}};
    root.rule = page.name + ".truncated";
    root.source = record.fields.front().source;
    build(root, /*own_row=*/true);
    return std::move(tree_);
  }

 private:
  Field& add(Field& outer, model::Field given) {
    if (tree_.size() >= most_fields) {
      outer.source.fail("Type", fmt::format("the page has over {} fields, counting a record's once "
                                            "for each place that uses it",
                                            most_fields));
    }
    Field& field = tree_.emplace_back(Field{std::move(given)});
    field.id = tree_.size() - 1;
    field.outer = &outer;
    field.scope = outer.is_record() ? &outer : outer.scope;
    field.in_view = outer.in_view || field.place.is_view;
    // The later passes tell by its condition that a field may be absent.
    if (field.place.is_optional && !field.condition) field.condition = make_expr(Int{1}, "1");
    outer.inner.push_back(&field);
    return field;
  }

  /// A field that the row of `outer` calls for, such as its item.
  Field& add_part(Field& outer, model::Type type) {
    return add(
        outer,
        {.name = outer.name, .type = std::move(type), .rule = outer.rule, .source = outer.source});
  }

  static void begin_record(Field& field, Kind kind) {
    field.kind = kind;
    field.record = &field;
    field.depth = field.scope == nullptr ? 1 : field.scope->depth + 1;
    // The row around a plain number may never be read as one.
    if (field.depth > model::deepest_record && field.outer->kind != Kind::numbers) {
      field.source.fail("Type",
                        fmt::format("records lie more than {} deep", model::deepest_record));
    }
  }

  /// `own_row` is set for the root, an item and a case.
  void build(Field& field, bool own_row = false) {
    if (field.type.as<model::Number>()) field.kind = Kind::number;
    if (field.type.as<model::ByteString>()) field.kind = Kind::bytes;
    if (field.type.as<model::Pad>()) field.kind = Kind::pad;
    if (field.type.as<model::Slack>()) field.kind = Kind::slack;
    if (field.type.as<model::Let>()) field.kind = Kind::let;
    if (field.type.as<model::ByteOrder>()) field.kind = Kind::byte_order;
    if (field.type.as<model::Entry>()) field.kind = Kind::entry;
    if (field.kind == Kind::entry && field.in_view)
      field.source.fail("Type", "an entry owns its bytes, so it cannot lie in a view");
    if (field.type.as<model::Substream>()) build_substream(field, own_row);
    if (field.type.as<model::Switch>()) build_variant(field);
    if (field.type.as<model::Array>()) build_array(field, own_row);
    if (field.type.as<model::RecordUse>()) build_record(field, own_row ? Kind::row : Kind::group);
    field.end = tree_.size();
  }

  void build_substream(Field& field, bool own_row) {
    field.kind = Kind::substream;
    Field& content = add_part(field, *field.as<model::Substream>().content);
    content.value = std::exchange(field.value, nullptr);
    if (tests_own_value(field)) content.check = std::exchange(field.check, nullptr);
    build(content, own_row);
  }

  void build_record(Field& field, Kind kind) {
    const model::Record& record = *field.as<model::RecordUse>().record;
    if (kind == Kind::group && holds_itself(field)) kind = Kind::row;
    for (const Field* around = field.scope; around != nullptr; around = around->scope) {
      // The root has a table of one row, so its record is copied for any other use.
      if (kind != Kind::row || around->kind != kind || !is_same_record(*around, field) ||
          around->id == 0)
        continue;
      field.kind = kind;
      field.record = around;
      field.depth = field.scope->depth + 1;
      return add_parameters(field);
    }
    begin_record(field, kind);
    add_parameters(field);
    if (record.big_if) ordered_.push_back(&field);
    for (std::span rows(record.fields); !rows.empty();) {
      add_byte_order(field, /*is_last_chance=*/false);
      rows = rows.subspan(bits_in(rows.front()) != nullptr ? add_word(field, rows)
                                                           : add_row(field, rows.front()));
    }
    add_byte_order(field, /*is_last_chance=*/!ordered_.empty() && ordered_.back() == &field);
  }

  static bool is_same_record(const Field& around, const Field& field) {
    return around.heading() != nullptr && around.in_view == field.in_view &&
           around.as<model::RecordUse>().record == field.as<model::RecordUse>().record;
  }

  /// Whether a record that would be inline lies in itself, and so needs rows of its own.
  static bool holds_itself(const Field& field) {
    bool may_end = field.condition != nullptr;
    for (const Field* around = field.outer; around != nullptr; around = around->outer) {
      if (is_same_record(*around, field)) {
        if (may_end) return around->kind == Kind::row ? &row_around(field) == around : true;
        if (around->kind == Kind::row) return false;
        field.source.fail("Type", fmt::format("\"{}\" holds itself; a record can only do so as an "
                                              "array's item, a variant's case or with \"if\"",
                                              field.heading()->heading));
      }
      if (around->kind == Kind::row) return false;
      may_end = may_end || around->condition != nullptr;
    }
    return false;
  }

  void add_parameters(Field& field) {
    const auto& [record, arguments] = field.as<model::RecordUse>();
    if (arguments.size() != record->parameters.size()) {
      field.source.fail("Type", fmt::format("\"{}\" takes {}{}{}, found {}", record->table->heading,
                                            counted(record->parameters.size(), "argument"),
                                            record->parameters.empty() ? "" : ": ",
                                            join(record->parameters, ", "), arguments.size()));
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      Field& parameter = add_part(field, {model::Let{.expr = arguments[at], .is_parameter = true}});
      parameter.name = record->parameters[at];
      build(parameter);
    }
  }

  /// Adds the field at which `Byte order: big if` takes effect, once all that it names is there.
  void add_byte_order(Field& record, bool is_last_chance) {
    if (ordered_.empty() ||
        (&record != ordered_.back() &&
         (record.kind != Kind::group || !is_certain_in(record, *ordered_.back()))))
      return;
    const Field& owner = *ordered_.back();
    const model::Record& given = *owner.as<model::RecordUse>().record;
    Field next;
    next.id = tree_.size();
    next.outer = next.scope = &record;
    // Words such as `end`, and the names of numbers, are no fields to wait for.
    std::set<std::string> words{"here", "rest", "end", "index", "entry"};
    bool is_ready = true;
    visit_references(given.big_if, [&](const Reference& reference) {
      const std::string first = reference.name.substr(0, reference.name.find_first_of(".["));
      const auto is_it = [&](const model::Field& row) { return equal_any_case(row.name, first); };
      const std::vector<Route> routes = find_routes(next, Clause::argument, reference);
      const bool is_own = std::ranges::any_of(given.fields, is_it);
      if (routes.empty()) {
        is_ready = is_ready && !is_own && (words.contains(reference.name) || first.ends_with("()"));
        return;
      }
      const Field& field = *routes.front().field;
      is_ready = is_ready && field.end != none && (field.id > owner.id || !is_own);
      const auto* number = field.type.as<model::Number>();
      const auto* let = field.type.as<model::Let>();
      const model::NameTable* table = number != nullptr ? number->name_table
                                      : let != nullptr  ? let->name_table
                                                        : nullptr;
      for (const std::string& name :
           table != nullptr ? table->names->list() : std::vector<std::string>())
        words.insert(name);
    });
    if (!is_ready && !is_last_chance) return;
    ordered_.pop_back();
    build(add(record, {.name = "big_endian",
                       .type = {model::ByteOrder{given.big_if}},
                       .rule = owner.rule,
                       .source = {given.table, &given.order_row}}));
  }

  /// Whether its `check` is of a number or text by its own name, and so of each item of an array.
  static bool tests_own_value(const Field& field) {
    bool found = false;
    visit_references(field.check, [&](const Reference& reference) {
      found = found || (reference.is_bare() && equal_any_case(reference.name, field.name));
    });
    return found;
  }

  /// Like add_word(), it returns how many rows of the page it has taken.
  std::size_t add_row(Field& record, const model::Field& row) {
    Field& field = add(record, row);
    if (is_shallow_ && varies(row)) {
      field.kind = Kind::entry;
      field.value = nullptr;
      if (field.place.is_of_each) field.place.size = nullptr;
      field.end = tree_.size();
      return 1;
    }
    if (const Field* offsets = array_of_offsets(field)) {
      build_scattered(field, *offsets);
      return 1;
    }
    auto* bytes = std::get_if<model::ByteString>(&field.type.form);
    if (const std::optional<Int> size = constant_of(row.place.size);
        size && bytes != nullptr && bytes->length_is_size) {
      bytes->length = static_cast<std::size_t>(*size);
    }
    build(field);
    return 1;
  }

  /// Gathers the bit fields that start `rows`. Their word takes their offset and their condition.
  std::size_t add_word(Field& record, std::span<const model::Field> rows) {
    const model::Field& first = rows.front();
    const NumberType& type = *bits_in(first);
    Field& word = add(record, {.name = first.name,
                               .place = without_size(first.place),
                               .condition = first.condition,
                               .rule = first.rule,
                               .source = first.source});
    begin_record(word, Kind::word);
    std::size_t taken = 0;
    for (std::uint64_t left = ~std::uint64_t{0} >> (64 - 8 * type.size); left != 0; ++taken) {
      const NumberType* bits = taken < rows.size() ? bits_in(rows[taken]) : nullptr;
      if (bits == nullptr || bits->size != type.size || !lies_at(rows[taken].place, first.place)) {
        rows[taken - 1].source.fail("Type",
                                    fmt::format("bit {} of the word has no row; each bit needs one",
                                                std::countr_zero(left)));
      }
      model::Field row = rows[taken];
      if (!same_expr(row.condition, first.condition) || bits->big_endian != type.big_endian) {
        row.source.fail("Type",
                        "the bits of one word need the same byte order and the same \"if\"");
      }
      const std::uint64_t own = bits->mask() << bits->first_bit;
      if ((own & ~left) != 0) {
        row.source.fail("Type", fmt::format("\"{}\" overlaps the bits of a row above", row.name));
      }
      left &= ~own;
      row.place = {.size = row.place.size, .takes_rest = row.place.takes_rest};
      row.condition = nullptr;
      build(add(word, std::move(row)));
    }
    word.end = tree_.size();
    return taken;
  }

  static model::Place without_size(model::Place place) {
    place.size = nullptr;
    place.takes_rest = false;
    return place;
  }

  static bool lies_at(const model::Place& bits, const model::Place& word) {
    return (!bits.offset && !bits.at) ||
           (bits.offset == word.offset && same_expr(bits.at, word.at));
  }

  void build_variant(Field& field) {
    const model::CaseTable& table = *field.as<model::Switch>().cases;
    for (const Field* around = field.outer; around->scope == field.scope; around = around->outer) {
      if (around->kind == Kind::variant && around->as<model::Switch>().cases == &table) {
        field.source.fail("Type",
                          fmt::format("\"{}\" is one of its own cases", table.table->heading));
      }
    }
    field.kind = Kind::variant;
    for (const model::Case& one : table.cases) {
      Field& choice = add(field, one.field);
      choice.name = field.name;
      if (choice.rule.empty()) choice.rule = field.rule;
      build(choice, /*own_row=*/true);
    }
  }

  void build_array(Field& field, bool is_case) {
    const model::Array& array = field.as<model::Array>();
    const auto* number = array.item->as<model::Number>();
    const bool of_numbers = number != nullptr && !array.until && !field.place.is_of_each;
    const std::optional<Int> count = constant_of(array.count);
    const bool is_whole = whole_ == nullptr || whole_->contains(field.source.row) || field.check;
    if (!of_numbers || !count || *count > model::most_array_columns || (is_whole && !is_case)) {
      field.kind = of_numbers && number->type.is_word() ? Kind::numbers : Kind::array;
      return add_item(
          field, {.size = field.place.is_of_each ? std::exchange(field.place.size, {}) : nullptr});
    }
    begin_record(field, Kind::columns);
    for (Int at = 0; at < *count; ++at) {
      Field& column = add_part(field, *array.item);
      column.name = fmt::format("{}_{}", field.name, at);
      column.value = field.value;
      build(column);
    }
    field.value = nullptr;
  }

  /// The item takes the array's Value, and `place`.
  void add_item(Field& array, const model::Place& place) {
    const model::Type& type = *array.as<model::Array>().item;
    if (type.as<model::RecordUse>() != nullptr) {
      Field& item = add_part(array, type);
      item.place = place;
      return build(item, /*own_row=*/true);
    }
    Field& item = add_part(array, {});
    item.place = without_size(place);
    begin_record(item, Kind::row);
    Field& content = add_part(item, type);
    content.place = {.size = place.size, .takes_rest = place.takes_rest};
    content.value = std::exchange(array.value, nullptr);
    if (tests_own_value(array)) content.check = std::exchange(array.check, nullptr);
    build(content);
    item.end = tree_.size();
  }

  /// The array of numbers, of the same record, that an Offset such as `at starts` names.
  static const Field* array_of_offsets(const Field& field) {
    const Field* offsets = nullptr;
    visit_references(field.place.at, [&](const Reference& reference) {
      if (offsets != nullptr || !reference.is_bare()) return;
      const std::vector<Route> found = find_routes(field, Clause::at, reference);
      if (found.size() == 1 && found.front().steps.empty() && found.front().scope == field.scope &&
          found.front().field->kind == Kind::numbers) {
        offsets = found.front().field;
      }
    });
    return offsets;
  }

  /// Such a row is an array with an item at each offset, whether or not its Type has brackets. Its
  /// Size is that of an item.
  void build_scattered(Field& field, const Field& offsets) {
    model::Array array{std::make_shared<const model::Type>(field.type)};
    if (const auto* given = field.type.as<model::Array>()) array = *given;
    // The only brackets of raw or char give its length, unless they count the offsets.
    const auto* bytes = field.type.as<model::ByteString>();
    if (bytes != nullptr && (field.place.size || field.place.takes_rest) && bytes->count &&
        same_expr(bytes->count, offsets.expr(Clause::count))) {
      model::ByteString each = *bytes;
      each.count = nullptr;
      each.length.reset();
      array = {std::make_shared<const model::Type>(model::Type{std::move(each)}), bytes->count};
    }
    if (array.until || !array.terminator.empty()) {
      field.source.fail("Type", "items that are placed by an array need no \"until\"");
    }
    if (field.place.is_optional)
      field.source.fail("Offset", "items that are placed by an array cannot be optional");
    field.kind = Kind::array;
    field.offsets = &offsets;
    field.type = {std::move(array)};
    add_item(field, std::exchange(field.place, {}));
    field.end = tree_.size();
  }

  const WholeArrays* whole_;
  bool is_shallow_;
  FieldTree tree_;
  std::vector<const Field*> ordered_;  ///< The records whose byte order is still to take effect.
};

/// `u16[4]` is four columns, unless an expression needs it as an array: `at starts`,
/// `count(starts)`, `starts[2]`, or its own Value `offset(lines)`.
WholeArrays find_whole_arrays(const FieldTree& tree) {
  WholeArrays whole;
  for (const Field& field : tree) {
    for (const Clause clause : all_clauses) {
      visit_references(field.expr(clause), [&](const Reference& reference) {
        const Aspect aspect = reference.aspect;
        if (clause == Clause::value && aspect != Aspect::value) whole.insert(field.source.row);
        const bool needs_array = clause == Clause::at || clause == Clause::size ||
                                 aspect == Aspect::value || aspect == Aspect::count;
        for (const Route& route : find_routes(field, clause, reference)) {
          if (route.field->kind == Kind::numbers && needs_array)
            whole.insert(route.field->source.row);
          for (const Route::Step& step : route.steps) whole.insert(step.field->source.row);
        }
      });
    }
  }
  return whole;
}

}  // namespace

FieldTree build_tree(const model::Page& page) {
  // Only a tree can show which field a name stands for, so a first one is built to find that out.
  const WholeArrays whole = find_whole_arrays(TreeBuilder(nullptr).run(page));
  return TreeBuilder(&whole).run(page);
}

FieldTree build_shallow_tree(const model::Page& page) {
  const WholeArrays unknown;
  return TreeBuilder(&unknown, /*is_shallow=*/true).run(page);
}

}  // namespace tor::layout
