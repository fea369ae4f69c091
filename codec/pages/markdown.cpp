#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "codec/base/text.hpp"
#include "codec/pages/settings.hpp"

// The header for this, in 0.29.0.gfm.8, includes a config.h that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace tor {
namespace {

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// By GitHub's own parser, so that a page means what its reader sees.
Document parse_markdown(std::string_view source) {
  // Registering is not safe on two threads at once, and this runs once.
  static cmark_syntax_extension* const tables = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return cmark_find_syntax_extension("table");
  }();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), tables);
  cmark_parser_feed(parser.get(), source.data(), source.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

/// Calls `visit` for `top` and each node below it, in the order of the text. It does not look
/// inside a node for which that returns false.
template <class Visit>
void for_each_node(cmark_node* top, const Visit& visit) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(top),
                                                                     cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* const node = cmark_iter_get_node(walk.get());
    if (event == CMARK_EVENT_ENTER && !visit(node) && cmark_node_first_child(node) != nullptr)
      cmark_iter_reset(walk.get(), node, CMARK_EVENT_EXIT);
  }
}

/// What GitHub shows for an inline tag: nothing, but for a line break and the tags that it disarms.
std::string_view shown_for_tag(std::string_view tag) {
  const std::string_view from_name = tag.substr(std::min(tag.size(), tag.find_first_not_of("</")));
  const std::string name = lower(from_name.substr(0, from_name.find_first_of(" \t\n/>")));
  constexpr std::array<std::string_view, 9> disarmed{
      "title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"};
  return name == "br" ? " " : std::ranges::count(disarmed, name) > 0 ? tag : "";
}

/// A heading, paragraph or cell without its markup.
std::string plain_text(cmark_node* block) {
  std::string text;
  for_each_node(block, [&](cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE) text += cmark_node_get_literal(node);
    if (type == CMARK_NODE_HTML_INLINE) {
      // Inside quotes it is part of a constant, as in "!<arch>\n", though GitHub hides it.
      const std::string_view tag = cmark_node_get_literal(node);
      text += std::ranges::count(text, '"') % 2 == 1 ? tag : shown_for_tag(tag);
    }
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) text += '\n';
    return true;
  });
  constexpr std::string_view no_break_space = "\xC2\xA0";
  if (text.find(no_break_space) == text.npos) return std::string(trim(text));
  std::string spaced;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_space = std::string_view(text).substr(at).starts_with(no_break_space);
    spaced += is_space ? ' ' : text[at];
    if (is_space) ++at;
  }
  return std::string(trim(spaced));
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
    std::erase_if(letters, [](char one) { return one != '\n' && (one < 'a' || one > 'z'); });
    return letters;
  };
  const std::string letters = letters_of(source);
  const std::size_t found = letters.find(letters_of(setting));
  if (found == std::string::npos) return 0;
  return 1 + std::ranges::count(std::string_view(letters).substr(0, found), '\n');
}

/// Collects a page's tables, with the headings and settings that apply to each.
class TableCollector {
 public:
  TableCollector(const PageText& page, std::vector<std::string>& warnings)
      : settings(page.file), page_(page), warnings_(warnings) {}

  /// Returns whether there may be more to read inside it.
  bool read(cmark_node* block) {
    const cmark_node_type type = cmark_node_get_type(block);
    // A paragraph that a table interrupts has no position of its own.
    line_ = std::max<std::size_t>(line_, cmark_node_get_start_line(block));
    if (type == CMARK_NODE_HEADING) {
      heading_ = plain_text(block);
      if (cmark_node_get_heading_level(block) > 1) in_title_ = false;
      build_ = page_build_;
      settings.add_heading();
    } else if (type == CMARK_NODE_PARAGRAPH) {
      const bool in_list = cmark_node_get_type(cmark_node_parent(block)) == CMARK_NODE_ITEM;
      if (!in_list) read_paragraph(plain_text(block));
    } else if (std::string_view(cmark_node_get_type_string(block)) == "table") {
      read_table(block);
    } else {
      return true;
    }
    return false;
  }

  std::vector<PageTable> tables;
  std::size_t padded_to = 0;
  SettingCollector settings;

 private:
  void read_table(cmark_node* block) {
    PageTable& table = tables.emplace_back(
        PageTable{.page = page_.name, .file = page_.file, .heading = heading_, .build = build_});
    settings.add_table();
    cmark_node* const header = cmark_node_first_child(block);
    table.columns = cells_of(header);
    // The header's own position is that of any paragraph that it interrupts.
    cmark_node* const first = cmark_node_next(header);
    table.line = first != nullptr ? cmark_node_get_start_line(first) - 2
                                  : cmark_node_get_end_line(block) - 1;
    for (cmark_node* node = first; node != nullptr; node = cmark_node_next(node)) {
      PageRow row{static_cast<std::size_t>(cmark_node_get_start_line(node)), cells_of(node)};
      if (!std::ranges::all_of(row.cells, &std::string::empty))
        table.rows.push_back(std::move(row));
    }
  }

  static std::vector<std::string> cells_of(cmark_node* row) {
    std::vector<std::string> cells;
    for (cmark_node* cell = cmark_node_first_child(row); cell != nullptr;
         cell = cmark_node_next(cell)) {
      cells.push_back(plain_text(cell));
    }
    return cells;
  }

  void read_paragraph(std::string_view text) {
    settings.add_paragraph(text, line_);
    if (const auto multiple = setting_in(text, "Padded in packs to:")) {
      constexpr std::uint64_t widest = 1 << 16;
      padded_to = parse_number(*multiple).value_or(0);
      if (padded_to == 0 || padded_to > widest) {
        settings.unclear =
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
          "can have no blank line inside it, and needs as many cells under its header as in it",
          page_.file, line_));
    }
  }

  const PageText& page_;
  std::vector<std::string>& warnings_;
  std::size_t line_ = 1;
  bool in_title_ = true;
  std::string heading_;
  std::string page_build_;
  std::string build_;
};

}  // namespace

std::vector<PageTable> parse_tables(const PageText& page, std::vector<std::string>& warnings) {
  const Bytes normalised = normalise_text(Bytes(as_bytes(page.text)));
  const std::string_view source = as_text(normalised);
  TableCollector collector(page, warnings);
  for_each_node(parse_markdown(source).get(),
                [&](cmark_node* block) { return collector.read(block); });
  collector.settings.apply(collector.tables);
  // A page of plain notes may say what it likes.
  const auto has_values = [](const PageTable& table) {
    return (table.has("Offset") || is_short_record(table)) && table.has("Type") &&
           table.has("Value");
  };
  const auto root = std::ranges::find_if(collector.tables, has_values);
  if (root != collector.tables.end()) {
    if (collector.settings.unclear) throw PageError(*collector.settings.unclear);
    root->padded_to = collector.padded_to;
    if (!collector.settings.has_byte_order())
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
