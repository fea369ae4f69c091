#pragma once

#include "harness/jobs/import/description.hpp"

namespace tor::ksy {

/// An expression in the page language, with what is known of its value.
struct Term {
  enum class Kind {
    number,
    real,
    text,
    bytes,
    record,
    array,
    stream,
    list,    ///< `[1, 2]`. A page has none, so only its `parts` can be used.
    choice,  ///< `a ? b : c` of records, arrays or streams: its `parts`.
  };

  Kind kind = Kind::number;
  std::string text;  ///< Empty for the current record, and for the current stream.
  Level level = Level::atom;
  std::optional<Int> constant;
  std::optional<std::string> literal;  ///< Of constant text or bytes.
  std::vector<Term> parts;

  const Field* field = nullptr;        ///< If it is just a field, or an item of one.
  std::shared_ptr<const Term> holder;  ///< The record of that field.
  std::vector<const Type*> types;      ///< That a record may have, or the record of a stream.
  std::vector<const Type*> between;    ///< Whose fields would hide those of `parent` or `root`.
  const Enum* names = nullptr;
  std::string label;  ///< The name of a constant among those.

  bool is_current = false;       ///< It is the record of the row.
  bool has_path = true;          ///< Else only a plain name can find its fields.
  bool is_outer = false;         ///< It is reached by `parent` or `root`.
  bool is_linear = true;         ///< A writer could solve it for a field.
  bool uses_cursor = false;      ///< So it means something else in another row.
  bool may_look_ahead = false;   ///< It may name what is read after its row.
  bool is_signed = false;        ///< It comes from a signed field or a minus sign.
  bool may_be_negative = false;  ///< That, or from a subtraction.

  /// Its text, in brackets if it binds more loosely than `least`.
  std::string within(Level least) const { return level < least ? '(' + text + ')' : text; }

  /// Takes on what holds of any expression that has `part` in it.
  void depend_on(const Term& part);
};

Term number_term(Int value, bool in_hex = false);
Term enum_term(const Enum& names, const Enum::Member& member);
Term literal_term(Term::Kind kind, const std::string& bytes);
Term call_term(std::string_view function, const Term& argument,
               Term::Kind kind = Term::Kind::number);

// These take Kaitai's operators. Its division rounds down, where a page's rounds towards zero.
Term unary_term(std::string_view op, const Term& operand);
Term binary_term(const Term& left, std::string_view op, const Term& right);
Term choice_term(const Term& test, const Term& yes, const Term& no);

/// Quoted if they are all printable, and otherwise as in `89 50 4E`.
std::string bytes_cell(const std::string& bytes);
std::string hex_pairs(const std::string& bytes);

}  // namespace tor::ksy
