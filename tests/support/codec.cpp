#include "tests/support/codec.hpp"

#include "harness/store/rows_text.hpp"

namespace tor::test {

const Registry& registry() {
  static const Registry built_in;
  return built_in;
}

PageText page_with(const std::string& name, const std::string& from, const std::string& to) {
  for (PageText& page : built_in_pages()) {
    if (page.name != name) continue;
    page.file = name + ".md";
    page.text.replace(page.text.find(from), from.size(), to);
    return page;
  }
  throw std::logic_error("no page is named " + name);
}

std::string page_error(const std::vector<PageText>& pages) {
  try {
    const Registry loaded(pages);
    return {};
  } catch (const PageError& error) {
    return error.what();
  }
}

Tree decode_blob(const Blob& bytes, const DecodeOptions& options, std::string_view name,
                 const Registry& with) {
  Bytes copy(as_bytes(bytes));
  Tree tree = decode(with, name, copy, options);
  tree.own(std::move(copy));
  return tree;
}

Tree decode_as(std::string_view format, const Blob& bytes, DecodeOptions options) {
  const Node guide{.format = registry().find(format)};
  options.guide = &guide;
  return decode_blob(bytes, options);
}

Blob encode_blob(const Tree& tree, const EncodeOptions& options) {
  const std::optional<Bytes> bytes = encode(tree.root, options);
  if (!bytes) {
    throw std::runtime_error("not encoded: " + first_refusal(tree).message +
                             ::testing::PrintToString(encode_messages(tree)));
  }
  return Blob(as_text(*bytes));
}

std::vector<std::string> encode_messages(const Tree& tree) {
  std::vector<std::string> messages;
  encode(tree.root, {.observe = [&](const Node&, const Encoded& encoded) {
           messages.insert(messages.end(), encoded.warnings.begin(), encoded.warnings.end());
           for (const Risk& found : encoded.risks)
             messages.push_back(std::string(found.rule) + ": " + found.message);
           if (encoded.error)
             messages.push_back(encoded.error->field + ": " + encoded.error->message);
         }});
  return messages;
}

Refusal first_refusal(const Tree& tree) {
  Refusal first;
  walk(tree.root, [&](const Node& node, const Node*) {
    if (first.rule.empty() && !node.refusals.empty()) first = node.refusals.front();
  });
  return first;
}

std::string rows_text(const Table& table) {
  return std::string(as_text(joined(write_rows(table))));
}

DecodeOptions fixture_options(const std::string& name) {
  DecodeOptions options;
  if (const auto given = fixtures::all().options.find(name);
      given != fixtures::all().options.end()) {
    options.settings.insert(given->second.begin(), given->second.end());
  }
  return options;
}

}  // namespace tor::test
