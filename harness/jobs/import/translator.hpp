#pragma once

#include <map>
#include <set>

#include "harness/jobs/import/headings.hpp"
#include "harness/jobs/import/term.hpp"

namespace tor::ksy {

/// What the translations of all rows share.
struct Vocabulary {
  const Headings& headings;
  std::set<std::string, std::less<>>
      ids;                          ///< Of every field, since one can hide a word of the language.
  std::set<const Field*> left_out;  ///< Values that have no row, so are spelt out where used.
  std::map<const Field*, std::optional<Term>> values;  ///< A cache. Empty while it is worked out.
};

/// The fields that a row names.
struct Uses {
  std::set<const Field*> own;
  std::set<const Field*> outer;  ///< Through `_parent` or `_root`.
};

/// Turns the expressions of one row into the page language. Throws Error where that cannot be done.
class Translator {
 public:
  Translator(const Type& type, Vocabulary& vocabulary);

  Term term(const Syntax& syntax);

  /// For a size, count or offset. A value such as `length - 2` is spelt out, because a page derives
  /// only a field that it can see there.
  Term amount(const Syntax& syntax);

  /// The argument of its `process`, which Kaitai works out once it has read the bytes.
  Term key_of(const Field& field);

  /// For the `repeat-until` or `valid` of `field`, in which `_` is the item.
  Term test_of(const Field& field, const Syntax& syntax);

  /// `field` as its own Value cell names it, which is each item if it repeats.
  Term current_item(const Field& field);

  /// `left == right` and the like, with a constant's name where a page knows it.
  Term compared(const Term& left, std::string_view op, const Term& right) const;
  std::string label_for(const Term& constant, const Term& selector) const;

  /// A word of the language, such as `index`, or `index()` if a field could hide it.
  std::string word(std::string_view wanted) const;

  Uses uses;

 private:
  struct Scope {
    Term record;
    std::optional<Term> item;
  };

  Term translate(const Syntax& syntax, const Scope& scope);
  Term translate_unbounded(const Syntax& syntax, const Scope& scope);
  Term scalar(const Syntax& syntax, const Scope& scope);
  Term name(const Syntax& syntax, const Scope& scope);
  Term list(const Syntax& syntax, const Scope& scope);
  Term binary(const Syntax& syntax, const Scope& scope);
  std::optional<Term> test_of_text(const Syntax& syntax, const Scope& scope);
  Term member(const Term& object, const Syntax& syntax);
  Term member_of_record(const Term& record, const Syntax& syntax);
  Term member_of_stream(const Term& stream, const Syntax& syntax) const;
  Term member_of_sequence(const Term& sequence, const Syntax& syntax) const;
  Term value_of(const Term& record, const Field& field, const Place& place);
  Term field_of(const Term& record, const Field& field);
  Term item_of(const Term& sequence, const Term& index, const Place& place) const;
  Term parent_of(const Term& record, const Place& place) const;
  Term root_of(const Term& record, const Place& place) const;
  Term stream_of(const Term& record, const Place& place);

  const Type& type_;
  Vocabulary& vocabulary_;
  Term current_;
  bool wants_amount_ = false;
  std::optional<Term> here_;  ///< If `_io.pos` is not where the row starts.
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
};

/// "utf16le" for "UTF-16LE": as a page spells it.
std::string encoding_word(std::string_view encoding);

}  // namespace tor::ksy
