#include "harness/jobs/import/translator.hpp"

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"
#include "harness/jobs/import/extent.hpp"

namespace tor::ksy {
namespace {

using TermKind = Term::Kind;

TermKind kind_of_item(const Field& field) {
  const auto has = [&](TypeUse::Kind kind) {
    return std::ranges::count(field.types, kind, &TypeUse::kind) > 0;
  };
  return has(TypeUse::Kind::record) || has(TypeUse::Kind::opaque) ? TermKind::record
         : has(TypeUse::Kind::text)                               ? TermKind::text
         : has(TypeUse::Kind::bytes)                              ? TermKind::bytes
         : has(TypeUse::Kind::real)                               ? TermKind::real
                                                                  : TermKind::number;
}

bool any_has_field(const std::vector<const Type*>& types, std::string_view id) {
  return std::ranges::any_of(types, [&](const Type* type) { return type->find(id) != nullptr; });
}

/// 0 unless it is a fixed number of bytes, and no more than are worth naming one by one.
Int few_bytes_in(const Term& term) {
  const Field* const field = term.field;
  const bool is_plain =
      field != nullptr && field->size && !field->terminator && !field->pad && !field->process;
  const Int count = term.literal ? Int{term.literal->size()} : is_plain ? field->size->number : 0;
  return term.kind == TermKind::bytes && count <= 16 ? count : 0;
}

Term fixed_size(const Extent& extent, const Place& place) {
  if (!extent.is_fixed) place.fail("this has no fixed size");
  return number_term(extent.bytes());
}

/// A page compares the bytes of two texts, and Kaitai their characters.
void require_comparable(const Term& left, const Syntax& syntax, const Term& right) {
  const auto encoding_of = [](const Term& term) {
    const bool is_read = term.kind == TermKind::text && term.field != nullptr && !term.field->value;
    const std::string word = is_read ? encoding_word(term.field->encoding) : "";
    return word == "ascii" || word == "utf8" ? "" : word;
  };
  const bool is_equality = syntax.word == "==" || syntax.word == "!=";
  if (is_equality ? !left.literal && !right.literal && encoding_of(left) != encoding_of(right)
                  : !encoding_of(left).empty() || !encoding_of(right).empty()) {
    syntax.place.fail("a page cannot compare, join or choose text in these encodings");
  }
}

/// `(a ? b : c).x` is `a ? b.x : c.x`, which a page can say.
template <class Apply>
Term on_each_choice(const Term& term, const Apply& apply) {
  if (term.kind != TermKind::choice) return apply(term);
  return choice_term(term.parts[0], on_each_choice(term.parts[1], apply),
                     on_each_choice(term.parts[2], apply));
}

Term cast(Term term, const Syntax& syntax, const Type& scope) {
  const Type* const type = term.kind == TermKind::record ? find_type(scope, syntax.word) : nullptr;
  if (type != nullptr) term.types = {type};
  return term;
}

}  // namespace

std::string encoding_word(std::string_view encoding) {
  std::string word = lower(encoding);
  std::erase_if(word, [](char letter) { return letter == '-' || letter == '_'; });
  if (word.starts_with("windows")) word.insert(7, "_");
  if (word.starts_with("euc")) word.insert(3, "_");
  if (word.starts_with("ibm")) word.replace(0, 3, "cp");
  return word == "iso88591"                     ? "latin1"
         : word == "sjis" || word == "shiftjis" ? "shift_jis"

                                                : word;
}

Translator::Translator(const Type& type, Vocabulary& vocabulary)
    : type_(type),
      vocabulary_(vocabulary),
      current_{.kind = TermKind::record, .types = {&type}, .is_current = true} {}

Term Translator::term(const Syntax& syntax) {
  return translate(syntax, {current_});
}

Term Translator::amount(const Syntax& syntax) {
  wants_amount_ = true;
  Term result = term(syntax);
  wants_amount_ = false;
  return result;
}

Term Translator::key_of(const Field& field) {
  const Syntax& key = field.process->parts[0];
  if (!term(key).uses_cursor) return amount(key);
  if (!field.size || key.has([](const Syntax& part) { return part.word == "eof"; }))
    key.place.fail("a page cannot take this key from the position after its field");
  here_ = binary_term({.text = word("here"), .uses_cursor = true}, "+", amount(*field.size));
  Term result = amount(key);
  here_.reset();
  return result;
}

Term Translator::current_item(const Field& field) {
  Term item = field_of(current_, field);
  item.kind = kind_of_item(field);
  return item;
}

Term Translator::test_of(const Field& field, const Syntax& syntax) {
  Scope scope{current_, current_item(field)};
  const bool is_until = field.repetition && &syntax == &*field.repetition;
  if (is_until && scope.item->kind == TermKind::record && !field.selector) {
    // A page works out this test inside the item.
    scope.item->text.clear();
    scope.record.text = word("parent");
    scope.record.between = scope.item->types;
    scope.item->holder = std::make_shared<Term>(scope.record);
  } else if (is_until) {
    scope.item->text += fmt::format("[{}]", word("index"));
  }
  return translate(syntax, scope);
}

std::string Translator::label_for(const Term& constant, const Term& selector) const {
  const bool is_known = selector.field != nullptr && selector.field->names == constant.names &&
                        !selector.field->selector;
  // The name must not read as a field, as a byte such as `ab`, or as a word of the language.
  const auto words = split("other and or not if in as by via until with rest here end index", ' ');
  const bool is_clear = constant.label.size() > 2 && !vocabulary_.ids.contains(constant.label) &&
                        std::ranges::count(words, constant.label) == 0;
  return is_known && is_clear && constant.names != nullptr ? constant.label : constant.text;
}

Term Translator::compared(const Term& left, std::string_view op, const Term& right) const {
  Term named = right;
  named.text = label_for(right, left);
  // A page would take the name for that of a number before that of a field.
  if (right.field != nullptr && left.names != nullptr &&
      std::ranges::count(left.names->members, right.text, &Enum::Member::name) > 0) {
    named = binary_term(right, "+", number_term(0));
  }
  return binary_term(left, op, named);
}

std::string Translator::word(std::string_view wanted) const {
  return fmt::format("{}{}", wanted, vocabulary_.ids.contains(wanted) ? "()" : "");
}

/// Values that name each other can make an expression as deep or as long as they like.
Term Translator::translate(const Syntax& syntax, const Scope& scope) {
  constexpr std::size_t deepest = 250;
  constexpr std::size_t most_steps = 20000;
  constexpr std::size_t longest = 4000;
  const std::size_t depth = depth_++;
  if (depth > deepest || ++steps_ > most_steps) syntax.place.fail("the expression is too involved");
  Term result = translate_unbounded(syntax, scope);
  depth_ = depth;
  if (result.text.size() > longest) syntax.place.fail("the expression is too long for a page");
  return result;
}

Term Translator::translate_unbounded(const Syntax& syntax, const Scope& scope) {
  const auto part = [&](std::size_t at) { return translate(syntax.parts[at], scope); };
  const Type& lexical = *scope.record.types[0];
  switch (syntax.kind) {
    case Syntax::Kind::number:
      return number_term(syntax.number, syntax.word.starts_with('0'));
    case Syntax::Kind::text:
      return literal_term(TermKind::text, syntax.word);
    case Syntax::Kind::list:
      return list(syntax, scope);
    case Syntax::Kind::name:
      return name(syntax, scope);
    case Syntax::Kind::unary:
      return unary_term(syntax.word, scalar(syntax.parts[0], scope));
    case Syntax::Kind::binary:
      return binary(syntax, scope);
    case Syntax::Kind::member:
      return on_each_choice(part(0), [&](const Term& one) { return member(one, syntax); });
    case Syntax::Kind::index:
      return on_each_choice(part(0), [&, index = scalar(syntax.parts[1], scope)](const Term& one) {
        return item_of(one, index, syntax.place);
      });
    case Syntax::Kind::cast:
      return on_each_choice(part(0), [&](const Term& one) { return cast(one, syntax, lexical); });
    case Syntax::Kind::size_of: {
      TypeUse use{{Syntax::Kind::name, syntax.place, syntax.word}};
      look_up(use, lexical);
      return fixed_size(extent_of(use), syntax.place);
    }
    case Syntax::Kind::choice: {
      const Term test = scalar(syntax.parts[0], scope);
      if (test.constant) return part(*test.constant != 0 ? 1 : 2);
      const Term yes = part(1);
      const Term no = part(2);
      if (yes.kind == TermKind::real || no.kind == TermKind::real) break;
      require_comparable(yes, syntax, no);
      return choice_term(test, yes, no);
    }
    case Syntax::Kind::other:
      syntax.place.fail("a page's expressions cannot hold {}", syntax.word);
  }
  syntax.place.fail("a page's expressions cannot hold a fraction");
}

Term Translator::scalar(const Syntax& syntax, const Scope& scope) {
  Term result = translate(syntax, scope);
  if (result.kind == TermKind::real)
    syntax.place.fail("a page's expressions cannot hold a fraction");
  if (result.kind >= TermKind::record) syntax.place.fail("expected a number, text or bytes");
  return result;
}

Term Translator::name(const Syntax& syntax, const Scope& scope) {
  const std::string& id = syntax.word;
  if (id == "true" || id == "false") return number_term(id == "true" ? 1 : 0);
  if (id == "_index") return {.text = word("index"), .is_linear = false};
  if (id == "_" && scope.item) return *scope.item;
  const std::size_t colons = id.rfind("::");
  if (colons == id.npos) return member_of_record(scope.record, syntax);
  if (const Enum* names = find_enum(*scope.record.types[0], id.substr(0, colons))) {
    for (const Enum::Member& one : names->members) {
      if (one.name == id.substr(colons + 2)) return enum_term(*names, one);
    }
  }
  syntax.place.fail("no enum has \"{}\"", id);
}

/// As in Kaitai, a list of plain numbers below 256 is bytes.
Term Translator::list(const Syntax& syntax, const Scope& scope) {
  const auto is_byte = [](const Syntax& part) {
    return part.kind == Syntax::Kind::number && part.number < 256;
  };
  if (std::ranges::all_of(syntax.parts, is_byte)) {
    std::string bytes;
    for (const Syntax& part : syntax.parts) bytes += static_cast<char>(part.number);
    return literal_term(TermKind::bytes, bytes);
  }
  Term result{TermKind::list};
  for (const Syntax& part : syntax.parts) result.parts.push_back(translate(part, scope));
  return result;
}

/// `a.length == 0` and `a.substring(0, 2) == "MM"`, as comparisons of the whole text.
std::optional<Term> Translator::test_of_text(const Syntax& syntax, const Scope& scope) {
  const Syntax& left = syntax.parts[0];
  const Syntax& right = syntax.parts[1];
  const auto is_number = [](const Syntax& part, std::size_t number) {
    return part.kind == Syntax::Kind::number && part.number == number;
  };
  const bool asks_if_empty = left.word == "length" && is_number(right, 0);
  const bool asks_start =
      left.word == "substring" && left.parts.size() == 3 && right.kind == Syntax::Kind::text &&
      !right.word.empty() &&
      std::ranges::all_of(right.word, [](char one) { return one > 0 && one < '~'; }) &&
      is_number(left.parts[1], 0) && is_number(left.parts[2], right.word.size());
  if ((syntax.word != "==" && syntax.word != "!=") || left.kind != Syntax::Kind::member ||
      !(asks_if_empty || asks_start)) {
    return std::nullopt;
  }
  const Term text = translate(left.parts[0], scope);
  if (text.kind != TermKind::text) return std::nullopt;
  if (asks_if_empty) return binary_term(text, syntax.word, literal_term(TermKind::text, ""));
  require_comparable(text, left, {});
  std::string next = right.word;
  ++next.back();
  const Term starts =
      binary_term(binary_term(text, ">=", literal_term(TermKind::text, right.word)), "and",
                  binary_term(text, "<", literal_term(TermKind::text, next)));
  return syntax.word == "==" ? starts : unary_term("not", starts);
}

Term Translator::binary(const Syntax& syntax, const Scope& scope) {
  if (std::optional<Term> test = test_of_text(syntax, scope)) return std::move(*test);
  const Term left = scalar(syntax.parts[0], scope);
  const Term right = scalar(syntax.parts[1], scope);
  if (syntax.word == "-" && left.text == word("end") && right.text == word("here"))
    return {.text = word("rest"), .uses_cursor = true};
  if (syntax.word == "+" && left.literal && right.literal)
    return literal_term(left.kind, *left.literal + *right.literal);
  require_comparable(left, syntax, right);
  return level_of(syntax.word) == Level::comparison ? compared(left, syntax.word, right)
                                                    : binary_term(left, syntax.word, right);
}

Term Translator::member(const Term& object, const Syntax& syntax) {
  const std::string& id = syntax.word;
  const std::optional<Syntax> argument =
      syntax.parts.size() > 1 ? std::optional(syntax.parts[1]) : std::nullopt;
  if (id == "_sizeof" && object.field != nullptr)
    return fixed_size(extent_of(*object.field), syntax.place);
  if (object.kind == TermKind::record) return member_of_record(object, syntax);
  if (object.kind == TermKind::stream) return member_of_stream(object, syntax);
  if (object.kind == TermKind::text && id == "to_s") return object;
  if (object.kind == TermKind::number) {
    const TypeUse* const use = object.field != nullptr ? object.field->types.data() : nullptr;
    const bool is_varint = use != nullptr && use->kind == TypeUse::Kind::varint;
    if (is_varint && id == (use->is_signed ? "value_signed" : "value")) return object;
    if (is_varint && id == "len") return call_term("size", object);

    if (id == "to_s") return call_term("text", object, TermKind::text);
    if (id == "to_i") {
      Term plain = object;
      plain.names = nullptr;
      return plain;
    }
  } else if (id == "to_i" && object.kind == TermKind::text &&
             (!argument || argument->number == 10)) {
    return call_term("number", object);
  } else if (id == "to_s" && object.kind == TermKind::bytes && argument) {
    const std::string encoding = encoding_word(argument->word);
    if (encoding == "ascii" || encoding == "utf8") {
      return object.literal ? literal_term(TermKind::text, *object.literal)
                            : call_term("text", object, TermKind::text);
    }
  } else if (object.kind != TermKind::real) {
    return member_of_sequence(object, syntax);
  }
  syntax.place.fail("a page's expressions have nothing like this .{}", id);
}

Term Translator::member_of_record(const Term& record, const Syntax& syntax) {
  const std::string& id = syntax.word;
  if (id == "_parent") return parent_of(record, syntax.place);
  if (id == "_root") return root_of(record, syntax.place);
  if (id == "_io") return stream_of(record, syntax.place);
  for (const Type* type : record.types) {
    if (id == "_sizeof") return fixed_size(extent_of(*type), syntax.place);
    const Field* const field = type->find(id);
    if (field == nullptr) continue;
    return field->value ? value_of(record, *field, syntax.place) : field_of(record, *field);
  }
  if (record.types.empty()) syntax.place.fail("cannot tell which type has the field \"{}\"", id);
  syntax.place.fail("{} has no field \"{}\"", record.types[0]->name, id);
}

Term Translator::member_of_stream(const Term& stream, const Syntax& syntax) const {
  const bool is_own = stream.text.empty();
  if (syntax.word == "size") return is_own ? Term{.text = word("end")} : call_term("end", stream);
  if (is_own && syntax.word == "pos")
    return here_.value_or(Term{.text = word("here"), .uses_cursor = true});
  if (is_own && syntax.word == "eof")
    return binary_term({.text = word("rest"), .uses_cursor = true}, "==", number_term(0));
  syntax.place.fail("a page cannot ask another stream for its .{}", syntax.word);
}

Term Translator::member_of_sequence(const Term& sequence, const Syntax& syntax) const {
  const std::string& id = syntax.word;
  const Term count =
      sequence.literal ? number_term(sequence.literal->size())
      : sequence.kind == TermKind::list
          ? number_term(sequence.parts.size())
          : call_term(sequence.kind == TermKind::array ? "count" : "length", sequence);
  if (sequence.kind == TermKind::text) {
    // Kaitai counts characters, and a page bytes.
    const std::string encoding = sequence.field ? encoding_word(sequence.field->encoding) : "";
    if (id == "length" && (encoding == "ascii" || encoding == "latin1")) return count;
  } else if (id == "size" || id == "length") {
    return count;
  } else if (id == "first" || id == "last") {
    return item_of(sequence,
                   id == "first" ? number_term(0) : binary_term(count, "-", number_term(1)),
                   syntax.place);
  } else if ((id == "min" || id == "max") && few_bytes_in(sequence) > 1) {
    // A page has these of an array and of some numbers, but not of bytes.
    Term all = item_of(sequence, number_term(0), syntax.place);
    for (Int at = 1; at < few_bytes_in(sequence); ++at)
      all.text += ", " + item_of(sequence, number_term(at), syntax.place).text;
    return call_term(id, all);
  } else if ((id == "min" || id == "max") && sequence.kind == TermKind::array &&
             sequence.field != nullptr &&
             item_of(sequence, count, syntax.place).kind == TermKind::number) {
    return call_term(id, sequence);
  }
  syntax.place.fail("a page's expressions have nothing like this .{}", id);
}

/// A value instance: by its name if that will do, and otherwise spelt out.
Term Translator::value_of(const Term& record, const Field& field, const Place& place) {
  const auto [cached, added] = vocabulary_.values.try_emplace(&field);
  if (added) {
    Translator inner(*field.owner, vocabulary_);
    inner.depth_ = depth_;
    try {
      cached->second = inner.amount(*field.value);
    } catch (const Error&) {
      vocabulary_.values.erase(cached);
      throw;
    }
  }
  if (!cached->second) place.fail("\"{}\" depends on itself", field.id);
  const Term& value = *cached->second;
  const bool has_name = value.kind < TermKind::record && !vocabulary_.left_out.contains(&field);
  const bool is_better = value.may_look_ahead || (value.literal && value.kind == TermKind::bytes) ||
                         (wants_amount_ && value.is_linear);
  if (!has_name && value.uses_cursor) place.fail("\"{}\" is needed, but has no row", field.id);
  if (!has_name || (is_better && !value.uses_cursor)) {
    Scope scope{record};
    scope.record.types = {field.owner};
    const std::size_t depth = depth_;
    try {
      return translate(*field.value, scope);
    } catch (const Error&) {
      if (!has_name) throw;
      depth_ = depth;
    }
  }
  Term named = field_of(record, field);
  named.kind = value.kind;
  if (named.names == nullptr) named.names = value.names;
  named.is_signed = value.is_signed;
  named.may_be_negative = value.may_be_negative;
  return named;
}

Term Translator::field_of(const Term& record, const Field& field) {
  const bool is_around = record.field == nullptr;
  const bool is_plain =
      record.text.empty() || (is_around && !any_has_field(record.between, field.id));
  if (!is_plain && !record.has_path)
    field.place.fail("\"parent\" leads here past a field of the same name");
  // After a cast, the case is named if another case has a field of that name too.
  const auto is_rival = [&](const TypeUse& use) {
    return use.record != nullptr && use.record != field.owner &&
           use.record->find(field.id) != nullptr;
  };
  const bool names_case =
      !is_around && record.types.size() == 1 && std::ranges::any_of(record.field->types, is_rival);
  const std::string step = names_case ? vocabulary_.headings.of(field.owner) + '.' : "";
  if (is_around) (record.is_current ? uses.own : uses.outer).insert(&field);
  Term term{.kind = field.repeat == Field::Repeat::no ? kind_of_item(field) : TermKind::array,
            .text = is_plain ? field.id : record.text + '.' + step + field.id,
            .field = &field,
            .holder = std::make_shared<Term>(record),
            .names = field.names,
            .is_outer = record.is_outer};
  term.depend_on(record);
  term.may_look_ahead |= record.is_outer && field.role == Field::Role::instance;
  for (const TypeUse& use : field.types) {
    if (use.record != nullptr) term.types.push_back(use.record);
    term.is_signed |= use.is_signed;
  }
  term.may_be_negative = term.is_signed;
  return term;
}

Term Translator::item_of(const Term& sequence, const Term& index, const Place& place) const {
  const std::size_t count = sequence.literal ? sequence.literal->size() : sequence.parts.size();
  if (sequence.literal || sequence.kind == TermKind::list) {
    if (!index.constant || *index.constant < 0 || *index.constant >= count)
      place.fail("a page's expressions cannot look up an item of a list");
    const auto at = static_cast<std::size_t>(*index.constant);
    return sequence.literal ? number_term(static_cast<std::uint8_t>(sequence.literal->at(at)))
                            : sequence.parts[at];
  }
  if (sequence.field == nullptr ||
      (sequence.kind != TermKind::array && sequence.kind != TermKind::bytes)) {
    place.fail("expected a field that is an array or bytes");
  }
  Term item = sequence.kind == TermKind::array ? sequence : Term{};
  if (sequence.kind == TermKind::array) item.kind = kind_of_item(*sequence.field);
  item.text = fmt::format("{}[{}]", sequence.text, index.text);
  item.uses_cursor |= index.uses_cursor;
  item.may_look_ahead |= sequence.is_outer || index.may_look_ahead;
  return item;
}

Term Translator::parent_of(const Term& record, const Place& place) const {
  if (record.field != nullptr) {
    if (record.field->role == Field::Role::parameter)
      place.fail("a page cannot find the parent of a parameter");
    return *record.holder;
  }
  Term parent{.kind = TermKind::record,
              .text = (record.text.empty() ? "" : record.text + '.') + word("parent"),
              .between = record.between,
              .has_path = record.has_path,
              .is_outer = true};
  for (const Type* type : record.types) {
    parent.between.push_back(type);
    for (const Field* user : type->users) {
      if (user->skips_parent) {
        parent.between.push_back(user->owner);
        parent.has_path = false;
      }
      for (const Field* holder : user->skips_parent ? user->owner->users : std::vector{user}) {
        if (holder->has_parent && std::ranges::count(parent.types, holder->owner) == 0)
          parent.types.push_back(holder->owner);
      }
    }
  }
  return parent;
}

Term Translator::root_of(const Term& record, const Place& place) const {
  const Description& description = *type_.description;
  if (!record.types.empty() && record.types[0]->description != &description) {
    if (record.types[0]->outer == nullptr) return record;
    return root_of(parent_of(record, place), place);
  }
  const Type& root = description.root();
  if (record.is_current && &type_ == &root && root.users.empty()) return record;
  Term term{.kind = TermKind::record, .text = word("root"), .types = {&root}, .is_outer = true};
  for (const Type& type : description.types) {
    if (!type.users.empty()) term.between.push_back(&type);
  }
  return term;
}

Term Translator::stream_of(const Term& record, const Place& place) {
  const Field* const field = record.field;
  if (field != nullptr && field->role != Field::Role::parameter && !field->is_delimited()) {
    Scope scope{*record.holder};
    scope.record.types = {field->owner};
    return field->stream ? translate(*field->stream, scope) : stream_of(*record.holder, place);
  }
  if (!record.has_path) place.fail("a page cannot find the stream of this parent");
  Term stream = record;
  stream.kind = TermKind::stream;
  const Type& root = type_.description->root();
  const bool is_in_root = root.users.empty() && stream_starters({&type_}) == std::set{&root};
  const bool is_in_parent = std::ranges::none_of(
      type_.users, [](const Field* user) { return user->is_delimited() || user->stream; });
  if (record.is_current || (field == nullptr && is_in_root && record.types == std::vector{&root}) ||
      (is_in_parent && record.text == word("parent"))) {
    stream.text.clear();
  }
  return stream;
}

}  // namespace tor::ksy
