#include "tests/support/pages.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/store/build_file.hpp"
#include "tests/fuzz/stored.hpp"

namespace tor::test {

PageText brief_page(std::string_view text) {
  static const std::map<char, std::string_view> headers{
      {'#', "| Offset | Size | Type | Name | Value | Rule |\n|---|---|---|---|---|---|"},
      {'?', "| Case | Type |\n|---|---|"},
      {'@', "| Bytes | Text | Arguments |\n|---|---|---|"},
      {'=', "| Number | Name |\n|---|---|"}};
  std::string page = "# t\n";
  while (!text.empty()) {
    std::string line(trim(take_line(text)));
    if (line.empty()) continue;
    if (headers.contains(line[0])) {
      page += fmt::format("\n## {}\n\n{}\n", line.substr(1), headers.at(line[0]));
    } else if (line.find('~') == line.npos && line.find(": ") != line.npos) {
      // Right after a heading, it goes above that table.
      const bool is_new_table = page.ends_with("---|\n");
      page.insert(is_new_table ? page.rfind("\n\n") + 1 : page.size(), '\n' + line + '\n');
    } else {
      std::ranges::replace(line, '~', '|');
      page += '|' + line + "|\n";
    }
  }
  return {"t", "t.md", page};
}

Blob blob_of(std::string_view text) {
  Blob bytes;
  for (bool quoted = false; !text.empty(); quoted = !quoted) {
    const std::string_view part = text.substr(0, text.find('\''));
    bytes += quoted ? Blob(part) : Blob(as_text(from_hex(part).value()));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return bytes;
}

Tree BriefFormat::read(std::string_view bytes, DecodeOptions options) const {
  const Node guide{.format = registry_.find("t")};
  options.guide = &guide;
  return decode_blob(blob_of(bytes), options, "test.bin", registry_);
}

std::string BriefFormat::rows(std::string_view bytes) const {
  const Tree tree = read(bytes);
  if (tree.root.holds_refusal()) return refusal(bytes);
  EXPECT_EQ(encode_blob(tree), blob_of(bytes));
  std::string text;
  for (const Table& table : tree.root.content.tables) {
    std::string lines = rows_text(table);
    std::erase(lines, '\n');
    std::erase(lines, '"');
    if (!lines.empty() && lines != "{row:0}") text += table.schema().file + ' ' + lines + '\n';
  }
  return text;
}

std::string BriefFormat::refusal(std::string_view bytes) const {
  const Refusal found = first_refusal(read(bytes));
  return fmt::format("{} at {}, {}: {}", found.rule, found.offset, found.field, found.message);
}

std::string BriefFormat::edited(std::string_view bytes, const std::string& file,
                                const std::string& from, const std::string& to) const {
  const Tree tree = read(bytes);
  fuzz::Stored stored(tree.root);
  std::string text(as_text(stored.parts.at(file)));
  stored.parts[file] = Bytes(as_bytes(text.replace(text.find(from), from.size(), to)));
  const auto built = build_file(stored.import(registry_, "test.bin"), {}, false);
  return built.bytes ? Blob(as_text(*built.bytes))
                     : built.problems.front().field + ": " + built.problems.front().message;
}

}  // namespace tor::test
