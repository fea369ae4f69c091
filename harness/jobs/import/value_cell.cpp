#include "harness/jobs/import/value_cell.hpp"

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::ksy {

std::string constant_cell(const Term& constant, const Term& subject, const Translator& translator) {
  if (constant.constant) return translator.label_for(constant, subject);
  if (!constant.literal) return {};
  return constant.kind == Term::Kind::text ? constant.text : bytes_cell(*constant.literal);
}

std::string value_cell(const Field& field, Translator& translator) {
  if (field.any_of.empty() && !field.least && !field.most && !field.test && !field.must_be_named)
    return {};
  const Term item = translator.current_item(field);
  if (item.kind == Term::Kind::real) field.place.fail("a page cannot check a fraction");
  std::vector<Term> allowed;
  allowed.reserve(field.any_of.size());
  for (const Syntax& one : field.any_of) allowed.push_back(translator.amount(one));
  if (field.must_be_named) {
    if (field.names == nullptr) field.place.fail("in-enum needs an enum");
    for (const Enum::Member& one : field.names->members)
      allowed.push_back(enum_term(*field.names, one));
  }
  std::vector<Term> tests;
  std::vector<std::string> constants;
  for (const Term& one : allowed) {
    const Term equal = translator.compared(item, "==", one);
    tests = {tests.empty() ? equal : binary_term(tests[0], "or", equal)};
    constants.push_back(constant_cell(one, item, translator));
  }
  const Term least = field.least ? translator.amount(*field.least) : Term{};
  const Term most = field.most ? translator.amount(*field.most) : Term{};
  if (field.least) tests.push_back(translator.compared(item, ">=", least));
  if (field.most) tests.push_back(translator.compared(item, "<=", most));
  if (field.test) tests.push_back(translator.test_of(field, *field.test));
  if (!field.selector && tests.size() == 2 && least.constant && most.constant)
    return least.text + ".." + most.text;
  if (!field.selector && tests.size() == 1 && !allowed.empty() &&
      std::ranges::count(constants, "") == 0)
    return join(constants, ", ");
  for (std::size_t at = 1; at < tests.size(); ++at)
    tests[0] = binary_term(tests[0], "and", tests[at]);
  return tests.empty() ? "" : "check " + tests[0].text;
}

}  // namespace tor::ksy
