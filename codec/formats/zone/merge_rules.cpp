#include "codec/formats/zone/zone.hpp"

namespace tor::zone {

MergeRules merge_rules_of(const Layout& layout) {
  MergeRules rules;
  if (layout.rest_column) rules.placeless.push_back(*layout.rest_column);
  for (const Field& field : layout.fields) {
    if (field.kind == Kind::number) rules.placeless.push_back(field.column);
    if (!field.content_column) continue;
    // Bytes go with their pointer, and with whatever counts them.
    std::vector<std::size_t>& tied = rules.tied.emplace_back();
    tied = {field.column, *field.content_column};
    if (field.count_column) tied.push_back(*field.count_column);
    for (const Operand& operand : field.count.operands) {
      const auto counter = std::ranges::find(layout.fields, operand.at, &Field::at);
      if (counter != layout.fields.end() && (operand.root == nullptr || operand.root == &layout))
        tied.push_back(counter->column);
    }
    rules.placeless.push_back(*field.content_column);
    if (layout.name == string_table && field.name == string_hashes)
      rules.element_sizes[*field.content_column] = field.stride;
  }
  return rules;
}

}  // namespace tor::zone
