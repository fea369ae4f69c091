#pragma once

#include "harness/jobs/import/translator.hpp"

namespace tor::ksy {

/// As a Case or a Value of `subject` spells it. Empty if it is no constant.
std::string constant_cell(const Term& constant, const Term& subject, const Translator& translator);

/// For `contents` and `valid`: constants or a range where those will do, and otherwise a check.
std::string value_cell(const Field& field, Translator& translator);

}  // namespace tor::ksy
