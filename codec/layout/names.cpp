// The second step of compiling: what each name in an expression stands for.
#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/number_arrays.hpp"

namespace tor::layout {
namespace {

void number_fields(Field& field, std::size_t& next) {
  field.order = next++;
  for_each_inner(field, [&](Field& inner) { number_fields(inner, next); });
  field.end = next;
}

/// Calls `visit` for each field that a record names. `prefix` is the path to it.
void visit_named(const Scope& scope, bool inline_records, const std::string& prefix,
                 const std::function<void(Field&, const std::string& path)>& visit) {
  for (Field* field : scope.fields) {
    const bool is_group = field->kind == Kind::group;
    if (!is_group || !field->record->is_word) visit(*field, prefix + field->name);
    if (is_group && field->record->transparent) {
      visit_named(*field->record, inline_records, prefix, visit);
    } else if (is_group && inline_records) {
      visit_named(*field->record, true, prefix + field->name + '.', visit);
    }
  }
}

class NameResolver {
 public:
  explicit NameResolver(Plan& plan) : plan_(plan) {}

  void run() {
    std::size_t next = 0;
    number_fields(*plan_.root, next);
    resolve(*plan_.root);
    const std::size_t count = plan_.fields.size();
    for (std::size_t at = 0; at < count; ++at) {
      if (plan_.fields[at].kind == Kind::numbers) house(plan_, plan_.fields[at]);
    }
  }

 private:
  enum class Cell { earlier, until, value };

  struct Found {
    Field* field = nullptr;
    const Scope* scope = nullptr;
    bool later = false;
  };

  void resolve(Field& field) {
    parse(field, field.condition, "Type");
    parse(field, field.at, "Offset");
    parse(field, field.size, "Size");
    parse(field, field.count, "Type");
    parse(field, field.selector, "Type");

    if (field.value) read_value(field);
    if (field.kind == Kind::variant) read_cases(field);
    for_each_inner(field, [&](Field& inner) { resolve(inner); });
    parse(field, field.until, "Type", Cell::until);
    if (is_scattered(field) && (field.guests.empty() || !field.guests.front()->is_before(field))) {
      field.fail("Offset", "expected an array of offsets that is always read before it");
    }
    for (const Formula* measure : {&field.at, &field.size, &field.count}) {
      const bool is_text =
          measure->expression.is_operand() && measure->expression.operands()[0].is_text;
      if (is_text || measure->text.starts_with('"')) {
        field.fail(measure == &field.at     ? "Offset"
                   : measure == &field.size ? "Size"
                                            : "Type",
                   fmt::format("expected a number, found the text {}", measure->text));
      }
    }
  }

  void parse(Field& field, Formula& formula, std::string_view column, Cell cell = Cell::earlier) {
    if (!formula) return;
    std::map<std::size_t, std::size_t> depths;
    try {
      formula.expression = Expression(formula.text, [&](const Reference& reference) {
        std::size_t depth = none;
        const Operand operand = operand_for(field, reference, cell, depth);
        depths[operand.id] = depth;
        return operand;
      });
    } catch (const SyntaxError& error) {
      field.fail(column, error.message);
    }
    for (const Operand& operand : formula.expression.operands()) {
      formula.known_at_depth.push_back(depths[operand.id]);
    }
    if (formula.operand_count() == 0 && !formula.expression.constant()) {
      field.fail(column, fmt::format("{} overflows or divides by zero", formula.text));
    }
  }

  /// The records whose names `from` sees, the nearest first.
  static std::vector<const Scope*> scopes_around(const Field& from, Cell cell) {
    std::vector<const Scope*> scopes;
    if (cell == Cell::until) scopes.push_back(from.record);
    for (const Scope* scope = from.scope; scope != nullptr; scope = scope->opener->scope) {
      if (!scope->transparent) scopes.push_back(scope);
    }
    return scopes;
  }

  /// A record's own fields come before those of its inline records, which can also be named by
  /// their path.
  static Found find(const Field& from, std::string_view name, Cell cell, Aspect aspect) {
    const std::vector<const Scope*> scopes = scopes_around(from, cell);
    Found found;
    Found too_late;
    std::vector<std::string> visible;
    for (const bool inline_records : {false, true}) {
      for (const Scope* scope : scopes) {
        visit_named(*scope, inline_records, "", [&](Field& field, const std::string& path) {
          const bool whole_item = cell == Cell::until && scope == scopes.front();
          const bool earlier = whole_item || field.is_before(from) ||
                               (aspect == Aspect::offset && field.holds(from) && &field != &from);
          // An array is not hidden by the item that was named after it.
          const bool itself = &field == &from && scope->table == nullptr;
          if ((earlier || cell == Cell::value) && !itself) visible.push_back(path);
          if (itself || (!equal_any_case(path, name) && !equal_any_case(field.name, name))) return;
          if (!earlier && cell != Cell::value) {
            too_late = {&field};
          } else if (found.field == nullptr || (earlier && found.scope == scope)) {
            found = {&field, scope, !earlier};
          }
        });
        if (found.field != nullptr) return found;
      }
    }
    if (too_late.field != nullptr) {
      throw SyntaxError{fmt::format("\"{}\" is not read until line {}; only a Value can look ahead",
                                    name, too_late.field->row->line)};
    }
    if (aspect == Aspect::size && name == "entry") {
      if (cell == Cell::value) return {};
      throw SyntaxError{
          "size(entry) is not known until the entry is read; only a Value can use it"};
    }
    visible.emplace_back("rest");
    throw SyntaxError{fmt::format("there is no field \"{}\"{}", name, suggestion(name, visible))};
  }

  Operand operand_for(Field& from, const Reference& reference, Cell cell, std::size_t& depth) {
    const Aspect aspect = reference.aspect;
    const Found found = find(from, reference.name, cell, aspect);
    if (found.field == nullptr) {
      depth = 0;
      plan_.variables.push_back({nullptr, Aspect::size});
      return {plan_.variables.size() - 1};
    }
    Field* field = found.field;
    if (found.later) depth = found.scope->depth;
    if (aspect == Aspect::value) return value_operand(from, *field, found.later);
    if (aspect == Aspect::count) {
      if (field->kind == Kind::group && field->record->transparent) {
        throw SyntaxError{
            fmt::format("\"{}\" always has {} items", field->name, field->record->fields.size())};
      }
      if (field->kind != Kind::array && field->kind != Kind::numbers &&
          field->kind != Kind::bytes) {
        throw SyntaxError{fmt::format("\"{}\" is not an array, so it has no count", field->name)};
      }
      return {slot_of(plan_, *field, aspect)};
    }
    if (cell == Cell::value && from.kind == Kind::numbers && field->kind == Kind::array) {
      attach(from, *field);
      field = field->item;
      depth = none;
    } else if (is_scattered(*field) && (aspect != Aspect::offset || !field->holds(from))) {
      throw SyntaxError{
          fmt::format("the items of \"{}\" lie apart, so only an array can give "
                      "their offsets, sizes or checksums",
                      field->name)};
    } else if (is_scattered(*field)) {
      field = field->item;
    }
    if (!is_checksum(aspect)) return {slot_of(plan_, word_of(*field), aspect)};
    if (cell != Cell::value) throw SyntaxError{"only a Value can be a checksum"};
    const Found last =
        field != found.field ? Found{field} : find(from, reference.last, cell, aspect);
    if (last.later) depth = last.scope->depth;
    return checksum_operand(word_of(*field), word_of(*last.field), aspect);
  }

  static Field& word_of(Field& field) { return field.scope->is_word ? *field.outer : field; }

  Operand value_operand(Field& from, Field& field, bool later) {
    if (field.kind == Kind::numbers) {
      // The item's own number, so the name must be used inside an array of as many.
      const Field* item = &from;
      const auto is_its_item = [&](const Field& one) {
        return one.outer->item == &one && !later &&
               (field.host != nullptr ? field.host == one.outer
                                      : can_share_rows(field, *one.outer));
      };
      while (item->outer != nullptr && !is_its_item(*item)) {
        item = item->outer;
      }
      if (item->outer == nullptr) {
        throw SyntaxError{
            fmt::format("\"{0}\" is an array; count({0}) is its length, and only the "
                        "items of one later array can each use their own number of it",
                        field.name)};
      }
      attach(field, *item->outer);
    } else if (field.kind != Kind::bytes && field.kind != Kind::number) {
      throw SyntaxError{
          fmt::format("\"{0}\" is neither a number nor text; did you mean size({0})?", field.name)};
    }
    if (field.number.is_float) {
      throw SyntaxError{
          fmt::format("\"{}\" is a float, and expressions have only integers", field.name)};
    }
    return {slot_of(plan_, field, Aspect::value), field.kind == Kind::bytes, field.drops_nuls,
            field.number, field.names.get()};
  }

  Operand checksum_operand(Field& first, Field& last, Aspect aspect) {
    Variable variable{&first, aspect};
    if (&first != &last && (first.scope != last.scope || !first.is_before(last))) {
      throw SyntaxError{
          fmt::format("expected \"{}\" after \"{}\", in the same record", last.name, first.name)};
    }
    for (Field* field : &first == &last ? std::vector{&first} : first.scope->fields) {
      if (field->order < first.order || field->order > last.order || is_scattered(*field)) continue;
      slot_of(plan_, *field, Aspect::offset);
      slot_of(plan_, *field, Aspect::size);
      variable.covered.push_back(field);
    }
    plan_.variables.push_back(std::move(variable));
    return {plan_.variables.size() - 1};
  }

  void read_value(Field& field) {
    std::string_view text = field.value.text;
    field.usually = take_word(text, "usually");
    field.value.text = std::string(text);
    try {
      if (field.value.text.empty()) throw SyntaxError{"expected a value after \"usually\""};
      if (field.kind == Kind::bytes) return read_bytes_value(field);
      read_number_constants(field);
    } catch (const SyntaxError& error) {
      field.fail("Value", error.message);
    }
    parse(field, field.value, "Value", Cell::value);
    const Expression& value = field.value.expression;
    if (value.is_operand() && value.operands()[0].is_text) {
      field.fail("Value", fmt::format("expected a number, found the text {}", value.text()));
    }
  }

  static void read_bytes_value(Field& field) {
    const std::string text = std::exchange(field.value, {}).text;
    for (const std::string_view one : alternatives(text)) {
      const std::optional<std::size_t> length =
          field.terminator.empty() ? field.fixed_size : std::nullopt;
      std::string bytes = bytes_constant(one, length, field.is_text);
      if (field.drops_nuls) bytes.resize(length_without_zeros(as_bytes(bytes)));
      field.allowed_bytes.push_back(std::move(bytes));
    }
    if (field.allowed_bytes.empty())
      throw SyntaxError{"expected text in quotes, or bytes like FF FF"};
    for (const std::string& bytes : field.allowed_bytes) {
      if (!field.terminator.empty() &&
          (bytes + field.terminator).find(field.terminator) < bytes.size()) {
        throw SyntaxError{"it holds the bytes that end it"};
      }
    }
  }

  /// Leaves the text of an expression, or nothing if there are several constants.
  static void read_number_constants(Field& field) {
    std::vector<Int> constants;
    const std::vector<std::string_view> items = alternatives(field.value.text);
    for (const std::string_view one : items) {
      // `be` or `ab` is a field before it is a byte.
      if (items.size() == 1 && is_identifier(one) && names_a_field(field, one)) return;
      const std::optional<Int> constant = number_constant(one, field.number, field.names.get());
      if (!constant && field.number.is_float) throw SyntaxError{"a float can only be a constant"};
      if (!constant) return;
      constants.push_back(*constant);
    }
    if (constants.size() > 1) {
      field.allowed_numbers = std::move(constants);
      field.value = {};
    } else if (!constants.empty()) {
      field.value.text = fmt::format("{}", constants.front());
      if (!field.usually) field.constant = constants.front();
    }
  }

  static bool names_a_field(const Field& from, std::string_view name) {
    try {
      return find(from, name, Cell::value, Aspect::value).field != nullptr;
    } catch (const SyntaxError&) {
      return false;
    }
  }

  Plan& plan_;
};

}  // namespace

void resolve_names(Plan& plan) {
  NameResolver(plan).run();
}

}  // namespace tor::layout
