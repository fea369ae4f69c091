#include <fmt/core.h>
#include <md4c-html.h>
#include <md4c.h>

#include <array>

#include "codec/base/text.hpp"
#include "codec/pages/page_table.hpp"

namespace tor {
namespace {

/// The character that an entity such as `&times;` stands for. Only md4c's renderer has the list.
std::string character_of(std::string_view entity) {
  std::string html;
  md_html(
      entity.data(), static_cast<MD_SIZE>(entity.size()),
      [](const MD_CHAR* text, MD_SIZE size, void* into) {
        static_cast<std::string*>(into)->append(text, size);
      },
      &html, 0, 0);
  constexpr std::string_view before = "<p>";
  constexpr std::string_view after = "</p>\n";
  html = html.substr(before.size(), html.size() - before.size() - after.size());
  constexpr std::array<std::array<std::string_view, 2>, 4> escaped{
      {{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}}};
  for (const auto& [name, character] : escaped) {
    if (html == name) return std::string(character);
  }
  return html;
}

/// What GitHub shows for an inline tag: nothing, but for a line break and the tags that it disarms.
std::string_view shown_for_tag(std::string_view tag) {
  const std::string_view from_name = tag.substr(std::min(tag.size(), tag.find_first_not_of("</")));
  const std::string name = lower(from_name.substr(0, from_name.find_first_of(" \t\n/>")));
  constexpr std::array<std::string_view, 9> disarmed{
      "title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"};
  return name == "br" ? " " : std::ranges::count(disarmed, name) > 0 ? tag : "";
}

/// What follows `label` at the start of a line of a paragraph, up to the end of that word.
std::optional<std::string> setting_in(std::string_view paragraph, std::string_view label) {
  for (const std::string_view line : split(paragraph, '\n')) {
    if (!equal_any_case(line.substr(0, label.size()), label)) continue;
    const std::string_view rest = trim(line.substr(label.size()));
    return lower(rest.substr(0, rest.find_first_of(" .,;-(")));
  }
  return std::nullopt;
}

/// The first line whose letters spell `setting`, whatever lies between them; 0 if there is none.
std::size_t line_that_spells(std::string_view source, std::string_view setting) {
  const auto letters_of = [](std::string_view text) {
    std::string letters = lower(text);
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    return letters;
  };
  const std::string wanted = letters_of(setting);
  for (std::size_t line = 1; !source.empty(); ++line) {
    if (letters_of(take_line(source)).find(wanted) != std::string::npos) return line;
  }
  return 0;
}

/// Collects tables from md4c's callbacks.
class TableCollector {
 public:
  TableCollector(const PageText& page, std::string_view source, std::vector<std::string>& warnings)
      : page_(page), source_(source), warnings_(warnings) {}

  void enter(MD_BLOCKTYPE block) {
    text_.clear();
    if (block == MD_BLOCK_TABLE) {
      tables.push_back({.page = page_.name,
                        .file = page_.file,
                        .heading = heading_,
                        .build = build_,
                        .big_endian = big_endian_.value_or(false)});
    } else if (block == MD_BLOCK_TR) {
      row_ = {};
    }
  }

  void leave(MD_BLOCKTYPE block, const void* detail) {
    const std::string text(trim(text_));
    if (block == MD_BLOCK_H) {
      heading_ = text;
      if (static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level > 1) in_title_ = false;
      build_ = page_build_;
    } else if (block == MD_BLOCK_P) {
      read_paragraph(text);
    } else if (block == MD_BLOCK_TH || block == MD_BLOCK_TD) {
      row_.cells.push_back(text);
    } else if (block == MD_BLOCK_TR) {
      row_.line = line_;
      PageTable& table = tables.back();
      if (table.columns.empty()) {
        table.line = line_;
        table.columns = std::move(row_.cells);
      } else if (!std::ranges::all_of(row_.cells, &std::string::empty)) {
        table.rows.push_back(std::move(row_));
      }
    }
  }

  void add_text(MD_TEXTTYPE type, std::string_view text) {
    // md4c gives no positions, but most text points into the source.
    const std::less<const char*> before;
    if (!before(text.data(), source_.data() + counted_) &&
        before(text.data(), source_.data() + source_.size())) {
      const std::string_view passed = source_.substr(counted_, text.data() - &source_[counted_]);
      line_ += std::ranges::count(passed, '\n');
      counted_ += passed.size();
    }
    const std::string character = type == MD_TEXT_ENTITY ? character_of(text) : "";
    if (type == MD_TEXT_ENTITY) text = character;
    if (type == MD_TEXT_HTML) text = shown_for_tag(text);
    for (std::size_t at = 0; at < text.size(); ++at) {
      // A pipe in a table is escaped even inside code.
      if (type == MD_TEXT_CODE && text.substr(at).starts_with("\\|")) ++at;
      const bool no_break_space = text.substr(at).starts_with("\xC2\xA0");
      text_ += no_break_space ? ' ' : text[at];
      if (no_break_space) ++at;
    }
  }

  bool has_byte_order() const { return big_endian_.has_value(); }

  std::vector<PageTable> tables;
  std::size_t padded_to = 0;
  std::optional<PageError> unclear_setting;

 private:
  /// The first such paragraph holds for the whole page, and a later one from there on.
  void read_byte_order(const std::string& order) {
    if (order != "big" && order != "little") {
      unclear_setting = PageError(page_.file, line_,
                                  fmt::format("Byte order: expected big or little, found \"{}\"{}",
                                              order, suggestion(order, {"big", "little"})));
      return;
    }
    if (!big_endian_) {
      for (PageTable& table : tables) table.big_endian = order == "big";
    }
    big_endian_ = order == "big";
  }

  void read_paragraph(std::string_view text) {
    if (const auto order = setting_in(text, "Byte order:")) read_byte_order(*order);
    if (const auto multiple = setting_in(text, "Padded in packs to:")) {
      constexpr std::uint64_t widest = 1 << 16;
      padded_to = parse_number(*multiple).value_or(0);
      if (padded_to == 0 || padded_to > widest) {
        unclear_setting =
            PageError(page_.file, line_,
                      fmt::format("Padded in packs to: expected a number from 1 to {}", widest));
      }
    }
    if (text.starts_with("Build:")) {
      const std::string_view rest = trim(text.substr(6));
      const std::string_view name = rest.substr(0, rest.find_first_of(" \n"));
      build_ = name.substr(0, name.find_last_not_of(".,;") + 1);
      if (in_title_) page_build_ = build_;
    }
    if (text.starts_with('|') || text.find("\n|") != std::string_view::npos) {
      warnings_.push_back(fmt::format(
          "{}:{}: passed over a line that looks like a table row but is not in a table; a table "
          "can have no blank line inside it",
          page_.file, line_));
    }
  }

  const PageText& page_;
  std::string_view source_;
  std::vector<std::string>& warnings_;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
  bool in_title_ = true;
  std::optional<bool> big_endian_;
  std::string heading_;
  std::string page_build_;
  std::string build_;
  std::string text_;
  PageRow row_;
};

/// GitHub takes a table with fewer than three dashes to a column, with no blank line around it, or
/// with `||` for an empty cell. md4c takes none of these. The blank line is added as a CR, so that
/// line numbers stay as they were.
std::string with_tables_as_github_reads_them(std::string_view text) {
  std::string source;
  std::size_t line_start = 0;
  bool in_table = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool underline = !in_table && line.find_first_not_of("|:- \t") == line.npos &&
                           line.find('|') != line.npos && line.find('-') != line.npos;
    if (in_table && line.find_first_of("#>") == 0) source += '\r';
    in_table = underline || (in_table && line.find('|') != line.npos && !source.ends_with('\r'));
    if (underline) source.insert(line_start, "\r");
    line_start = source.size();
    bool in_code = false;
    for (const char letter : line) {
      if (letter == '`') in_code = !in_code;
      if (in_table && !in_code && letter == '|' && source.ends_with('|')) source += ' ';
      source.append(underline && letter == '-' ? 3 : 1, letter);
    }
    source += '\n';
  }
  return source;
}

}  // namespace

std::vector<PageTable> parse_tables(const PageText& page, std::vector<std::string>& warnings) {
  const std::string source =
      with_tables_as_github_reads_them(as_text(normalise_text(Bytes(as_bytes(page.text)))));
  TableCollector collector(page, source, warnings);
  MD_PARSER parser{};
  parser.flags = MD_FLAG_TABLES;
  parser.enter_block = [](MD_BLOCKTYPE block, void*, void* self) {
    static_cast<TableCollector*>(self)->enter(block);
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE block, void* detail, void* self) {
    static_cast<TableCollector*>(self)->leave(block, detail);
    return 0;
  };
  parser.enter_span = parser.leave_span = [](MD_SPANTYPE, void*, void*) { return 0; };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
    static_cast<TableCollector*>(self)->add_text(type, {text, size});
    return 0;
  };
  if (md_parse(source.data(), static_cast<MD_SIZE>(source.size()), &parser, &collector) != 0) {
    throw PageError(page.file, 1, "the Markdown could not be read");
  }
  // A page of plain notes may say what it likes.
  const auto has_values = [](const PageTable& table) {
    return table.has("Offset") && table.has("Type") && table.has("Value");
  };
  const auto root = std::ranges::find_if(collector.tables, has_values);
  if (root != collector.tables.end()) {
    if (collector.unclear_setting) throw PageError(*collector.unclear_setting);
    root->padded_to = collector.padded_to;
    if (!collector.has_byte_order())
      root->stray_byte_order = line_that_spells(source, "Byte order: big");
    const std::size_t stray =
        root->padded_to > 0 ? 0 : line_that_spells(source, "Padded in packs to");
    if (stray > 0) {
      warnings.push_back(fmt::format(
          "{}:{}: passed over what looks like \"Padded in packs to:\"; to count, it must be "
          "written so, as a paragraph of its own",
          page.file, stray));
    }
  }
  return std::move(collector.tables);
}

}  // namespace tor
