#include "codec/pages/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "codec/base/text.hpp"

namespace tor {
namespace {

constexpr std::array setting_labels{setting::byte_order, setting::bit_order, setting::encoding,
                                    setting::takes,      setting::otherwise, misfits_setting};

/// Before a label, it makes the setting the page's wherever it stands.
constexpr std::string_view of_page = "Page-wide ";

bool take_start(std::string_view& text, std::string_view start) {
  if (!equal_any_case(text.substr(0, start.size()), start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool has_fields(const PageTable& table) {
  return table.has("Type") && table.has("Name");
}

/// Gives each table its static byte order. Where that is the same throughout, it needs no setting.
void settle_byte_order(std::vector<PageTable>& tables) {
  std::vector<std::string> orders;
  for (PageTable& table : tables) {
    const PageSetting& usual =
        table.page_settings.try_emplace(std::string(setting::byte_order), PageSetting{"little"})
            .first->second;
    const auto own = table.settings.find(setting::byte_order);
    orders.push_back(usual.value);
    orders.push_back((own != table.settings.end() ? own->second : usual).value);
    table.big_endian = orders.back() == "big";
  }
  const auto is_plain = [&](const std::string& order) {
    return order == orders.front() && order.find(' ') == order.npos;
  };
  if (!std::ranges::all_of(orders, is_plain)) return;
  for (PageTable& table : tables) {
    table.settings.erase(std::string(setting::byte_order));
    table.page_settings.erase(std::string(setting::byte_order));
  }
}

}  // namespace

void SettingCollector::add_paragraph(std::string_view text, std::size_t line) {
  for (std::string_view rest : split(text, '\n')) {
    const bool is_of_page = take_start(rest, of_page);
    for (const std::string_view label : setting_labels) {
      if (rest.find(':') != label.size() || !take_start(rest, label)) continue;
      rest.remove_prefix(1);
      rest = trim(rest.substr(0, rest.find_last_not_of(". ") + 1));
      if (label == setting::encoding || label == setting::otherwise)
        rest = trim(rest.substr(0, rest.find_first_of("(,;")));
      const bool is_order = label == setting::byte_order || label == setting::bit_order;
      if (const auto value = is_order ? read_order(label, rest, line) : std::string(rest))
        paragraphs_.push_back({label, {*value, line}, is_of_page, section_, sections_.size()});
      break;
    }
  }
}

/// "big" or "little", with any `if` and its test. Other words that follow are prose.
std::optional<std::string> SettingCollector::read_order(std::string_view label,
                                                        std::string_view text, std::size_t line) {
  const std::string order = lower(text.substr(0, text.find_first_of(" .,;-(")));
  text.remove_prefix(order.size());
  take_start(text, "-endian");
  const bool has_test = take_start(text, " if ");
  if ((order == "big" || order == "little") && (!has_test || label == setting::byte_order))
    return has_test ? fmt::format("{} if {}", order, trim(text)) : order;
  if (!unclear) {
    unclear = PageError(file_, line,
                        fmt::format("{}: expected big or little, found \"{}{}\"{}", label, order,
                                    has_test ? " if" : "", suggestion(order, {"big", "little"})));
  }
  return std::nullopt;
}

bool SettingCollector::has_byte_order() const {
  return std::ranges::count(paragraphs_, setting::byte_order, &Paragraph::label) > 0;
}

void SettingCollector::apply(std::vector<PageTable>& tables) const {
  for (const std::string_view label : setting_labels) apply(label, tables);
  settle_byte_order(tables);
}

/// One under a record's heading is that record's. Of the others, the first holds for the whole
/// page, and a later one from there on. The first record's heading stands for the page.
void SettingCollector::apply(std::string_view label, std::vector<PageTable>& tables) const {
  const auto root =
      static_cast<std::size_t>(std::ranges::find_if(tables, has_fields) - tables.begin());
  const bool is_inherited = label != setting::takes && label != setting::otherwise;
  bool page_has_one = false;
  for (const Paragraph& paragraph : paragraphs_) {
    if (paragraph.label != label) continue;
    const auto [begin, end] = std::ranges::equal_range(sections_, paragraph.section);
    std::size_t first = static_cast<std::size_t>(begin - sections_.begin());
    std::size_t last = static_cast<std::size_t>(end - sections_.begin());
    // A plain byte order below a table is for those that follow it.
    const bool is_plain_order =
        label == setting::byte_order && paragraph.setting.value.find(' ') == std::string::npos;
    const std::size_t from = is_plain_order ? paragraph.next_table : first;
    const bool is_of_record =
        std::any_of(tables.data() + from, tables.data() + std::max(from, last), has_fields);
    if (is_inherited && (paragraph.is_of_page ||
                         (!page_has_one && (!is_of_record || (first <= root && root < last))))) {
      for (PageTable& table : tables) table.page_settings[std::string(label)] = paragraph.setting;
      page_has_one = true;
      continue;
    }
    if (is_inherited) first = from;
    if (is_inherited && !is_of_record) last = tables.size();
    for (; first < last; ++first) tables[first].settings[std::string(label)] = paragraph.setting;
  }
}

std::string settings_text(const PageTable& table) {
  std::string text;
  for (const auto& [label, given] : table.page_settings)
    text += fmt::format("{}{}: {}\n\n", of_page, label, markdown_text(given.value));
  for (const auto& [label, given] : table.settings)
    text += fmt::format("{}: {}\n\n", label, markdown_text(given.value));
  if (table.big_endian && !table.page_settings.contains(setting::byte_order))
    text += "Byte order: big\n\n";
  return text;
}

}  // namespace tor
