#include "harness/jobs/import/row.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/jobs/import/extent.hpp"
#include "harness/jobs/import/value_cell.hpp"

namespace tor::ksy {
namespace {

using UseKind = TypeUse::Kind;

bool has_no_rows(const TypeUse& use) {
  return use.record != nullptr && use.record->fields.empty();
}

/// The N of `-_io.pos % N` and `(N - _io.pos) % N`, which are how Kaitai aligns.
std::optional<Int> alignment_of(const Syntax& size) {
  if (size.kind != Syntax::Kind::binary || size.word != "%") return std::nullopt;
  const Syntax& left = size.parts[0];
  const Int alignment = size.parts[1].number;
  if (alignment == 0 || left.word != "-" || left.parts.empty()) return std::nullopt;
  const Syntax& last = left.parts.back();
  const bool aligns = last.word == "pos" && !last.parts.empty() && last.parts[0].is_name("_io") &&
                      (left.parts.size() == 1 || left.parts[0].number == alignment);
  return aligns ? std::optional(alignment) : std::nullopt;
}

class RowMaker {
 public:
  RowMaker(const Field& field, const PageDefaults& defaults, Vocabulary& vocabulary)
      : field_(field),
        headings_(vocabulary.headings),
        defaults_(defaults),
        vocabulary_(vocabulary),
        translator_(*field.owner, vocabulary),
        row_{&field} {}

  Row make() {
    refuse_eof_among_bits();
    if (field_.value) {
      const Term value = translator_.term(*field_.value);
      if (value.kind == Term::Kind::list) field_.place.fail("a page's expressions have no lists");
      if (value.kind >= Term::Kind::record) return view_of(value);
      row_.type = "let" + names(field_.names != nullptr ? field_.names : value.names);
      // A let that is just a field would take on its names, which `.to_i` drops.
      const bool drops_names =
          row_.type == "let" && value.field != nullptr && value.field->names != nullptr;
      const bool is_made_bytes = value.kind == Term::Kind::bytes && value.field == nullptr;
      row_.value = drops_names     ? value.text + " + 0"
                   : is_made_bytes ? call_term("raw", value).text
                                   : value.text;
    } else if (field_.role == Field::Role::parameter) {
      row_.type = "let" + names(field_.names);
      row_.value = parameter_name(field_);
    } else {
      if (field_.role == Field::Role::instance) locate();
      row_.type = layout();
      row_.value = value_cell(field_, translator_);
      if (!row_.value.empty() && !row_.loss.empty())
        field_.place.fail("its value cannot be checked, as {}", row_.loss);
    }
    if (field_.condition) {
      const Term test = translator_.term(*field_.condition);
      if (test.constant != 1) row_.type += " if " + test.text;
    }
    row_.uses = std::move(translator_.uses);
    return std::move(row_);
  }

 private:
  /// Kaitai is not at the end while the last byte has unread bits, but `rest` is then 0.
  void refuse_eof_among_bits() const {
    const auto is_bits = [](const Field& field) { return field.types[0].kind == UseKind::bits; };
    Extent run;
    for (const Field& field : field_.owner->fields) {
      if (field.role != Field::Role::sequential) continue;
      if (&field == &field_ && field.repeat != Field::Repeat::until) break;
      const Extent own = is_bits(field) ? extent_of(field) : Extent{};
      run = is_bits(field) ? Extent{run.least_bits + own.least_bits, run.is_fixed && own.is_fixed}
                           : own;
      if (&field == &field_) break;
    }
    if (run.is_fixed && run.least_bits % 8 == 0) return;
    for (const Syntax* syntax : field_.expressions()) {
      if (syntax->has([](const Syntax& part) {
            return part.kind == Syntax::Kind::member && part.word == "eof";
          }))
        syntax->place.fail("a page cannot ask for _io.eof in the middle of a byte");
    }
  }

  /// A let cannot be a record. So a value that names one, or chooses between two, reads it again.
  Row view_of(const Term& value) {
    const bool is_choice = value.kind == Term::Kind::choice;
    const auto type_of = [&](const Term& record) {
      if (record.kind != Term::Kind::record || record.field == nullptr ||
          !record.holder->is_current || record.field->role != Field::Role::sequential ||
          record.field->repeat != Field::Repeat::no || record.field->terminator ||
          record.field->pad || field_.condition) {
        field_.place.fail("it only names a record, an array or a stream");
      }
      return RowMaker(*record.field, defaults_, vocabulary_).layout();
    };
    const auto ask = [&](std::string_view function) {
      return is_choice ? choice_term(value.parts[0], call_term(function, value.parts[1]),
                                     call_term(function, value.parts[2]))
                       : call_term(function, value);
    };
    if (is_choice) {
      row_.cases = {{"0", type_of(value.parts[2]), field_.place},
                    {"other", type_of(value.parts[1]), field_.place}};
    }
    row_.type = is_choice ? fmt::format("{} by ({})", headings_.of(&field_), value.parts[0].text)
                          : type_of(value);
    row_.type += " if " + binary_term(ask("size"), ">", number_term(0)).text;
    row_.size = ask("size").text;
    row_.position = ask("offset");
    row_.is_view = true;
    row_.uses = std::move(translator_.uses);
    return std::move(row_);
  }

  /// Kaitai also uses an instance of no bytes to call a type as a function.
  void locate() {
    const bool is_empty = field_.is_delimited()
                              ? field_.size && translator_.amount(*field_.size).constant == 0
                              : std::ranges::all_of(field_.types, [](const TypeUse& use) {
                                  return extent_of(use).is_fixed && extent_of(use).least_bits == 0;
                                });
    row_.stream =
        translator_.term(field_.stream.value_or(Syntax{Syntax::Kind::name, field_.place, "_io"}));
    if (row_.stream.kind != Term::Kind::stream)
      field_.stream->place.fail("io must name one stream");
    if (is_empty && row_.stream.text.empty()) return;
    // In a page, `end` and `here` would be those of the other stream.
    for (const Syntax* syntax : field_.expressions()) {
      if (!row_.stream.text.empty() &&
          syntax->has([](const Syntax& part) { return part.is_name("_io"); }))
        syntax->place.fail("a page cannot use _io in an instance that lies in another stream");
    }
    if (!is_empty && !field_.position)
      field_.place.fail("an instance that reads bytes needs a pos");
    row_.position = field_.position ? translator_.amount(*field_.position) : number_term(0);
    row_.is_optional = !must_fit();
  }

  /// Kaitai reads an instance only when asked, so descriptions have some that fit only some files.
  /// But it is the wrong format that does not fit a root's instance at a constant offset, or its
  /// only one. And it is a file cut short that lacks plain data or a table at a stored offset.
  bool must_fit() const {
    const Type& owner = *field_.owner;
    const auto is_placed = [](const Field& field) { return field.position.has_value(); };
    if (owner.outer == nullptr &&
        (row_.position->constant || std::ranges::count_if(owner.fields, is_placed) == 1))
      return true;
    const bool is_plain = !field_.selector && (field_.types[0].record == nullptr ||
                                               field_.repeat == Field::Repeat::count);
    return is_plain && (row_.position->constant || row_.position->field != nullptr);
  }

  /// The Type cell but for its `if`. Sets the Size cell too.
  std::string layout() {
    const TypeUse& use = field_.types[0];
    const bool repeats = field_.repeat != Field::Repeat::no;
    std::string via = transform();
    const bool is_carried = !row_.loss.empty() || (!field_.selector && use.kind == UseKind::opaque);
    const bool is_string =
        is_carried ||
        (!field_.selector && (use.kind == UseKind::bytes || use.kind == UseKind::text));
    if (is_string && !repeats && field_.size && use.kind == UseKind::bytes && via.empty()) {
      if (const std::optional<Int> alignment = alignment_of(*field_.size))
        return fmt::format("pad {}", *alignment);
    }
    if (field_.size) size_ = translator_.amount(*field_.size);
    row_.size = size_ ? size_->text : field_.takes_rest ? "rest" : "";
    const bool has_marks = field_.terminator || field_.pad;
    if (has_marks && (!is_string || !via.empty())) cut_at_mark();
    std::string cell;
    if (is_string) {
      cell = string_type(is_carried && use.kind != UseKind::opaque ? TypeUse{} : use, via.empty());
    } else {
      cell = field_.selector ? headings_.of(&field_) : plain_type(use);
      // Kaitai lets a record leave some of its size unread, and so does a substream.
      if (field_.is_delimited() && via.empty())
        cell = !field_.selector && has_no_rows(use) ? "substream" : "substream " + cell;
    }
    if (repeats && !row_.size.empty()) row_.size += " each";
    if (repeats && !cell.ends_with(']') && has_marks) cell += ' ';
    if (repeats)
      cell += field_.repeat == Field::Repeat::count
                  ? '[' + translator_.amount(*field_.repetition).text + ']'
                  : "[]";
    if (field_.repeat == Field::Repeat::to_end && row_.size.empty()) row_.size = "rest";
    if (field_.selector && !is_string) cell += " by " + choose();
    if (!field_.selector && !is_carried) cell += encoding(use) + names(field_.names);
    cell += via;
    if (field_.repeat == Field::Repeat::until)
      cell += " until " + translator_.test_of(field_, *field_.repetition).text;
    return cell;
  }

  /// Only text and raw bytes can end at a mark. So a view of them measures any other type, and the
  /// mark and the filling get a row of their own.
  void cut_at_mark() {
    if (field_.repeat != Field::Repeat::no || field_.condition || row_.position)
      field_.place.fail("a page cannot repeat, skip or place a type that ends at a terminator");
    const std::string view = fmt::format("_{}_bytes", field_.id);
    const std::string whole = row_.size;
    row_.above = {{"peek", fmt::format("raw[{}]{}", whole, marks({})), view, "",
                   "Finds the end of the next field"}};
    row_.size = fmt::format("length({})", view);
    size_.reset();
    ExtraRow end{.name = fmt::format("_{}_end", field_.id), .meaning = "What ends the field above"};
    if (!whole.empty()) {
      end.type = fmt::format("raw[size({0}) - length({0})]", view);
    } else if (field_.consumes_terminator && !field_.includes_terminator) {
      end.type = field_.needs_terminator
                     ? "raw[1]"
                     : fmt::format("raw[1] if {} > 0", translator_.word("rest"));
      end.value = terminator({});
    }
    if (!end.type.empty()) row_.below = {end};
  }

  std::string plain_type(const TypeUse& use) {
    const Type& owner = *field_.owner;
    if (use.kind == UseKind::record) {
      if (has_no_rows(use)) return "nothing";
      std::vector<std::string> arguments;
      for (const Syntax& syntax : use.call.parts) {
        Term argument = translator_.amount(syntax);
        if (syntax.is_name("_root")) argument.text = translator_.word("root");
        if (argument.kind == Term::Kind::list || argument.kind == Term::Kind::stream ||
            argument.text.empty())
          syntax.place.fail("a page cannot pass a list, a stream or the record itself");
        arguments.push_back(argument.text);
      }
      return headings_.seen_from(owner, use.record) +
             (arguments.empty() ? "" : '(' + join(arguments, ", ") + ')');
    }
    if (use.kind == UseKind::varint) {
      if (*use.is_big && use.is_signed) use.call.place.fail("a page has no signed vlq");
      return *use.is_big ? "vlq" : use.is_signed ? "sleb" : "uleb";
    }
    const auto suffix = [](bool is_big) { return is_big ? "be" : "le"; };
    if (use.kind == UseKind::bits) {
      const bool is_big = use.is_big.value_or(owner.has_big_bits);
      return fmt::format("b{}{}", use.bits, is_big == defaults_.has_big_bits ? "" : suffix(is_big));
    }
    const std::optional<bool> is_big = use.is_big ? use.is_big : owner.is_big;
    if (use.bits > 8 && !is_big && !owner.has_chosen_order)
      use.call.place.fail("{} needs a byte order, and meta has no endian", use.call.word);
    const bool is_said =
        use.bits == 8 || !is_big || (is_big == defaults_.is_big && !defaults_.has_chosen_order);
    return fmt::format("{}{}{}",
                       use.kind == UseKind::real ? 'f'
                       : use.is_signed           ? 'i'
                                                 : 'u',
                       use.bits, is_said ? "" : suffix(*is_big));
  }

  /// Bytes or text. Takes the size into its brackets if that says the same, and it `may`.
  std::string string_type(const TypeUse& use, bool may) {
    const bool is_text = use.kind == UseKind::text;
    const std::string ends = row_.above.empty() ? marks(use) : "";
    const bool ends_at_nul =
        is_text && ends == " until " + terminator(use) && field_.terminator.value_or(0) == 0;
    if (use.kind == UseKind::opaque) {
      row_.loss = fmt::format("the type {} is opaque", use.call.word);
      if (!field_.is_delimited()) take_rest_for(use);
    } else if (!field_.is_delimited() && ends.empty()) {
      field_.place.fail("expected a size, size-eos or a terminator");
    }
    if (row_.size.empty() && ends_at_nul) return "cstr";
    // `char[8]` ends at a NUL, which Kaitai's plain `str` does not.
    const bool is_fixed_text = is_text && size_ && size_->constant;
    const bool in_brackets = may && size_ && !(is_fixed_text && ends.empty());
    const bool fills_size = !in_brackets && !row_.size.empty() && !ends.empty();
    if (in_brackets || (fills_size && may)) row_.size.clear();
    return fmt::format("{}[{}]{}", is_text ? "char" : "raw",
                       in_brackets  ? size_->text
                       : fills_size ? translator_.word("rest")
                                    : "",
                       in_brackets && is_fixed_text && ends_at_nul ? "" : ends);
  }

  /// Only its own code knows where an opaque type ends, unless nothing can follow it.
  void take_rest_for(const TypeUse& use) {
    const Type& owner = *field_.owner;
    const Field* last = nullptr;
    for (const Field& field : owner.fields)
      last = field.role == Field::Role::sequential ? &field : last;
    if (last != &field_ || field_.selector || field_.repeat != Field::Repeat::no ||
        !std::ranges::all_of(owner.users, &Field::is_delimited)) {
      use.call.place.fail("the opaque type {} needs a size", use.call.word);
    }
    row_.size = "rest";
  }

  /// Empty if there is none. In UTF-16 it is as wide as a character.
  std::string terminator(const TypeUse& use) const {
    if (!field_.terminator && use.call.word != "strz") return {};
    const bool is_wide =
        use.kind == UseKind::text && encoding_word(field_.encoding).starts_with("utf16");
    return hex_pairs(
        std::string(is_wide ? 2 : 1, static_cast<char>(field_.terminator.value_or(0))));
  }

  std::string marks(const TypeUse& use) const {
    std::string text;
    const bool is_sized = field_.size || field_.takes_rest;
    if (!terminator(use).empty()) {
      if (field_.includes_terminator && !field_.consumes_terminator && !is_sized)
        field_.place.fail("a page cannot give a terminator to two fields");
      text = fmt::format(" {} {}{}",
                         field_.includes_terminator               ? "through"
                         : field_.consumes_terminator || is_sized ? "until"
                                                                  : "before",
                         terminator(use), field_.needs_terminator || is_sized ? "" : " or end");
    }
    const bool is_ended_by_pad = field_.pad == field_.terminator && !field_.includes_terminator;
    if (field_.pad && is_sized && !is_ended_by_pad)
      text += fmt::format(" with {:02X}", *field_.pad);
    return text;
  }

  std::string encoding(const TypeUse& use) const {
    if (use.kind != UseKind::text) return {};
    if (field_.encoding.empty()) field_.place.fail("text needs an encoding");
    const std::string word = encoding_word(field_.encoding);
    if (!is_identifier(word)) field_.place.fail("there is no encoding \"{}\"", field_.encoding);
    return word == defaults_.encoding ? "" : " in " + word;
  }

  std::string names(const Enum* table) {
    if (table == nullptr || table->members.empty()) return {};
    row_.names = table;
    return " as " + headings_.seen_from(*field_.owner, table);
  }

  std::string transform() {
    if (!field_.process) return {};
    const Syntax& call = *field_.process;
    if (call.word == "zlib") return " via zlib";
    if (call.word != "xor" && call.word != "rol" && call.word != "ror") {
      row_.loss = fmt::format("the process {} is not built in", call.word);
      return {};
    }
    if (call.parts.size() != 1) call.place.fail("{} takes one argument", call.word);
    const Term key = translator_.key_of(field_);
    if (call.word == "xor") {
      return fmt::format(" via xor({})", !key.literal               ? key.text
                                         : key.literal->size() == 1 ? "0x" + hex_pairs(*key.literal)
                                                                    : hex_pairs(*key.literal));
    }
    const Term eight = number_term(8);
    return fmt::format(
        " via rotate({})",
        call.word == "rol" ? key.text : binary_term(binary_term(eight, "-", key), "%", eight).text);
  }

  /// Fills in the cases, and returns what chooses among them.
  std::string choose() {
    const Term selector = translator_.term(*field_.selector);
    // With no case for it, Kaitai keeps the bytes if it knows how many there are.
    const std::string unknown = field_.is_delimited() ? "raw[]" : "nothing";
    CaseRow other{"other", unknown, field_.place};
    for (const TypeUse& use : field_.types) {
      CaseRow one{"other", has_no_rows(use) ? unknown : case_type(use), use.call.place};
      if (!use.label) {
        other = one;
        continue;
      }
      one.labels = constant_cell(translator_.amount(*use.label), selector, translator_);
      if (one.labels.empty()) use.label->place.fail("a page's cases must be constants");
      const auto same = std::ranges::find(row_.cases, one.type, &CaseRow::type);
      if (same == row_.cases.end()) {
        row_.cases.push_back(one);
      } else {
        same->labels += ", " + one.labels;
      }
    }
    row_.cases.push_back(other);
    // Square brackets at the very end would make an array.
    return selector.text.ends_with(']') && !selector.text.ends_with("[index]")
               ? '(' + selector.text + ')'
               : selector.within(Level::any);
  }

  std::string case_type(const TypeUse& use) {
    if (use.kind != UseKind::text && use.kind != UseKind::opaque)
      return plain_type(use) + (use.is_whole_number() ? names(field_.names) : "");
    return string_type(use, false) + encoding(use);
  }

  const Field& field_;
  const Headings& headings_;
  const PageDefaults& defaults_;
  Vocabulary& vocabulary_;
  Translator translator_;
  Row row_;
  std::optional<Term> size_;
};

}  // namespace

std::string Row::offset() const {
  if (!position) return {};
  return fmt::format("{}at {}{}{}{}", is_view ? "peek " : "", position->text,
                     stream.text.empty() ? "" : " in " + stream.text,
                     is_view ? "" : ", overlapping", is_optional ? ", optional" : "");
}

PageDefaults::PageDefaults(const Description& description)
    : is_big(description.root().is_big.value_or(false)),
      has_big_bits(description.root().has_big_bits) {
  std::map<std::string, std::size_t> counts;
  for (const Type& type : description.types) {
    has_chosen_order |= type.has_chosen_order;
    for (const Field& field : type.fields) {
      const std::string word = encoding_word(field.encoding);
      if (std::ranges::count(field.types, UseKind::text, &TypeUse::kind) == 0 ||
          !is_identifier(word))
        continue;
      if (++counts[word] <= counts[encoding]) continue;
      encoding = word;
      encoding_place = field.place;
    }
  }
}

std::string parameter_name(const Field& parameter) {
  const TypeUse& use = parameter.types[0];
  const bool has_value = parameter.repeat == Field::Repeat::no && use.kind != UseKind::record &&
                         use.kind != UseKind::opaque;
  return has_value ? '_' + parameter.id : parameter.id;
}

Row row_of(const Field& field, const PageDefaults& defaults, Vocabulary& vocabulary) {
  return RowMaker(field, defaults, vocabulary).make();
}

}  // namespace tor::ksy
