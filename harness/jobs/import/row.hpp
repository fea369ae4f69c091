#pragma once

#include "harness/jobs/import/headings.hpp"
#include "harness/jobs/import/translator.hpp"

namespace tor::ksy {

/// A row of a table `Case | Type`.
struct CaseRow {
  std::string labels;
  std::string type;
  Place place;
};

/// A row that is no field of the description.
struct ExtraRow {
  std::string offset;
  std::string type;
  std::string name;
  std::string value;
  std::string meaning;
};

/// A field as a row of a record.
struct Row {
  const Field* field = nullptr;
  std::string size;
  std::string type;
  std::string value;
  std::vector<CaseRow> cases;
  std::string loss;  ///< Why its bytes are only carried, if they are.
  Uses uses;
  const Enum* names = nullptr;  ///< That its Type cell or its cases refer to.
  std::vector<ExtraRow> above, below;

  std::optional<Term> position;  ///< Of an instance that has bytes.
  Term stream;
  bool is_view = false;
  bool is_optional = false;

  std::string offset() const;
};

/// What the paragraphs at the top of a page say, so that most rows need not.
struct PageDefaults {
  explicit PageDefaults(const Description& description);

  bool is_big = false;
  bool has_big_bits = true;
  bool has_chosen_order = false;  ///< Somewhere, so a number that has its own order must say so.
  std::string encoding;
  Place encoding_place;  ///< Of a field that has it.
};

/// Its name after `Takes:`. A parameter is not shown, so one that has a value gets another name
/// there, and a row of its own.
std::string parameter_name(const Field& parameter);

/// Throws Error.
Row row_of(const Field& field, const PageDefaults& defaults, Vocabulary& vocabulary);

}  // namespace tor::ksy
