#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "codec/pages/page_table.hpp"

namespace tor {

/// "Misfits: carried": a nested entry that the page refuses is carried instead, with a remark.
inline constexpr std::string_view misfits_setting = "Misfits";

/// Collects the paragraphs of a page that are settings, and gives each table those that hold for
/// it.
class SettingCollector {
 public:
  explicit SettingCollector(const std::string& file) : file_(file) {}

  // For each of these in the order of the page.
  void add_heading() { ++section_; }
  void add_table() { sections_.push_back(section_); }
  void add_paragraph(std::string_view text, std::size_t line);

  void apply(std::vector<PageTable>& tables) const;
  bool has_byte_order() const;

  /// The first that is of a known label, but makes no sense.
  std::optional<PageError> unclear;

 private:
  struct Paragraph {
    std::string_view label;
    PageSetting setting;
    bool is_of_page = false;
    std::size_t section = 0;
    std::size_t next_table = 0;
  };

  std::optional<std::string> read_order(std::string_view label, std::string_view text,
                                        std::size_t line);
  void apply(std::string_view label, std::vector<PageTable>& tables) const;

  const std::string& file_;
  std::size_t section_ = 0;
  std::vector<std::size_t> sections_;  ///< Of each table.
  std::vector<Paragraph> paragraphs_;
};

/// Paragraphs that give a table its settings again, when they stand under its heading.
std::string settings_text(const PageTable& table);

}  // namespace tor
