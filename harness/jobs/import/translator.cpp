#include "harness/jobs/import/translator.hpp"

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"
#include "harness/jobs/import/extent.hpp"

namespace tor::ksy {
namespace {

/// 0 unless it is a fixed number of bytes, and no more than are worth naming one by one.
Int few_bytes_in(const Term& term) {
  const Field* const field = term.field;
  const bool is_plain =
      field != nullptr && field->size && !field->terminator && !field->pad && !field->process;
  const Int count = term.literal ? Int{term.literal->size()} : is_plain ? field->size->number : 0;
  return term.kind == Term::Kind::bytes && count <= 16 ? count : 0;
}

Term fixed_size(const Extent& extent, const Place& place) {
  if (!extent.is_fixed) place.fail("this has no fixed size");
  return number_term(extent.bytes());
}

/// A page compares the bytes of two texts, and Kaitai their characters.
void require_comparable(const Term& left, const Syntax& syntax, const Term& right) {
  const auto encoding_of = [](const Term& term) {
    const bool is_read =
        term.kind == Term::Kind::text && term.field != nullptr && !term.field->value;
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
  if (term.kind != Term::Kind::choice) return apply(term);
  return choice_term(term.parts[0], on_each_choice(term.parts[1], apply),
                     on_each_choice(term.parts[2], apply));
}

Term cast(Term term, const Syntax& syntax, const Type& scope) {
  const Type* const type =
      term.kind == Term::Kind::record ? find_type(scope, syntax.word) : nullptr;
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
      current_{.kind = Term::Kind::record, .types = {&type}, .is_current = true} {}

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

Term Translator::test_of(const Field& field, const Syntax& syntax) {
  Scope scope{current_, current_item(field)};
  const bool is_until = field.repetition && &syntax == &*field.repetition;
  if (is_until && scope.item->kind == Term::Kind::record && !field.selector) {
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
      return literal_term(Term::Kind::text, syntax.word);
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
      if (yes.kind == Term::Kind::real || no.kind == Term::Kind::real) break;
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
  if (result.kind == Term::Kind::real)
    syntax.place.fail("a page's expressions cannot hold a fraction");
  if (result.kind >= Term::Kind::record) syntax.place.fail("expected a number, text or bytes");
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
    return literal_term(Term::Kind::bytes, bytes);
  }
  Term result{Term::Kind::list};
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
  if (text.kind != Term::Kind::text) return std::nullopt;
  if (asks_if_empty) return binary_term(text, syntax.word, literal_term(Term::Kind::text, ""));
  require_comparable(text, left, {});
  std::string next = right.word;
  ++next.back();
  const Term starts =
      binary_term(binary_term(text, ">=", literal_term(Term::Kind::text, right.word)), "and",
                  binary_term(text, "<", literal_term(Term::Kind::text, next)));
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
  if (object.kind == Term::Kind::record) return member_of_record(object, syntax);
  if (object.kind == Term::Kind::stream) return member_of_stream(object, syntax);
  if (object.kind == Term::Kind::text && id == "to_s") return object;
  if (object.kind == Term::Kind::number) {
    const TypeUse* const use = object.field != nullptr ? object.field->types.data() : nullptr;
    const bool is_varint = use != nullptr && use->kind == TypeUse::Kind::varint;
    if (is_varint && id == (use->is_signed ? "value_signed" : "value")) return object;
    if (is_varint && id == "len") return call_term("size", object);

    if (id == "to_s") return call_term("text", object, Term::Kind::text);
    if (id == "to_i") {
      Term plain = object;
      plain.names = nullptr;
      return plain;
    }
  } else if (id == "to_i" && object.kind == Term::Kind::text &&
             (!argument || argument->number == 10)) {
    return call_term("number", object);
  } else if (id == "to_s" && object.kind == Term::Kind::bytes && argument) {
    const std::string encoding = encoding_word(argument->word);
    if (encoding == "ascii" || encoding == "utf8") {
      return object.literal ? literal_term(Term::Kind::text, *object.literal)
                            : call_term("text", object, Term::Kind::text);
    }
  } else if (object.kind != Term::Kind::real) {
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
  Term count = sequence.literal ? number_term(sequence.literal->size())
               : sequence.kind == Term::Kind::list
                   ? number_term(sequence.parts.size())
                   : call_term(sequence.kind == Term::Kind::array ? "count" : "length", sequence);
  if (sequence.kind == Term::Kind::text) {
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
  } else if ((id == "min" || id == "max") && sequence.kind == Term::Kind::array &&
             sequence.field != nullptr &&
             item_of(sequence, count, syntax.place).kind == Term::Kind::number) {
    return call_term(id, sequence);
  }
  syntax.place.fail("a page's expressions have nothing like this .{}", id);
}

}  // namespace tor::ksy
