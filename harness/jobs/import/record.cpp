#include "harness/jobs/import/record.hpp"

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::ksy {
namespace {

void translate_byte_order(const Type& type, Vocabulary& vocabulary, Record& record) {
  Translator translator(type, vocabulary);
  const Term selector = translator.term(*type.order_selector);
  const auto other = std::ranges::find_if(type.order_cases, [](auto& one) { return !one.label; });
  const bool others_are_big = other != type.order_cases.end() && other->is_big;
  std::optional<Term> differs;
  std::vector<std::string> labels;
  for (const Type::OrderCase& one : type.order_cases) {
    if (!one.label) continue;
    const Term label = translator.amount(*one.label);
    labels.push_back(translator.label_for(label, selector));
    if (one.is_big == others_are_big) continue;
    const Term equal = binary_term(selector, "==", label);
    differs = differs ? binary_term(*differs, "or", equal) : equal;
  }
  const Term test = differs.value_or(number_term(0));
  record.big_endian_if = (others_are_big ? unary_term("not", test) : test).text;
  record.order_selector = selector.within(Level::any);
  if (other == type.order_cases.end()) record.known_orders = join(labels, ", ");
}

/// The types that the rows of a root lead to. Throws the first error among them.
std::set<const Type*> used_types(const std::vector<const Description*>& descriptions,
                                 const Records& records,
                                 const std::map<const Type*, Error>& errors) {
  std::vector<const Type*> found;
  found.reserve(descriptions.size());
  for (const Description* description : descriptions) found.push_back(&description->root());
  std::set<const Type*> used(found.begin(), found.end());
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (errors.contains(found[at])) throw Error(errors.at(found[at]));
    for (const Row& row : records.by_type.at(found[at]).rows) {
      if (row.field->role == Field::Role::parameter || !row.loss.empty()) continue;
      for (const TypeUse& use : row.field->types) {
        if (use.record != nullptr && used.insert(use.record).second) found.push_back(use.record);
      }
    }
  }
  return used;
}

}  // namespace

Records make_records(const std::vector<const Description*>& descriptions, const Headings& headings,
                     std::map<const Field*, std::string> values_left_out) {
  Records records{.values_left_out = std::move(values_left_out)};
  Vocabulary vocabulary{headings};
  for (const auto& [field, why] : records.values_left_out) vocabulary.left_out.insert(field);
  for (const Description* description : descriptions) {
    for (const Type& type : description->types) {
      for (const Field& field : type.fields) vocabulary.ids.insert(field.id);
    }
  }
  std::map<const Type*, Error> errors;
  for (const Description* description : descriptions) {
    const PageDefaults defaults(*description);
    for (const Type& type : description->types) {
      Record& record = records.by_type[&type];
      for (const Field& field : type.fields) {
        if (vocabulary.left_out.contains(&field)) continue;
        if (field.role == Field::Role::parameter && parameter_name(field) == field.id) continue;
        try {
          record.rows.push_back(row_of(field, defaults, vocabulary));
        } catch (const Error& error) {
          if (!field.value) errors.emplace(&type, error);
          if (field.value) records.values_left_out[&field] = error.message;
        }
      }
      if (type.order_selector) translate_byte_order(type, vocabulary, record);
    }
  }
  // A row above may have named a value that has since been left out.
  if (records.values_left_out.size() > vocabulary.left_out.size())
    return make_records(descriptions, headings, std::move(records.values_left_out));
  const std::set<const Type*> used = used_types(descriptions, records, errors);
  std::erase_if(records.by_type, [&](const auto& one) { return !used.contains(one.first); });
  for (const auto& [type, record] : records.by_type) {
    for (const Row& row : record.rows) records.used_enums.insert(row.names);
  }
  order_rows(records);
  choose_views(records);
  return records;
}

}  // namespace tor::ksy
