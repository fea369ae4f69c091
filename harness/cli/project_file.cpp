#include "harness/cli/project_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "codec/base/encoding.hpp"
#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/files.hpp"

namespace tor::cli {
namespace {

[[noreturn]] void fail_at(const toml::source_region& place, std::string_view message) {
  throw Failure("{}:{}: {}", project_file_name, place.begin.line, message);
}

[[noreturn]] void fail_expecting(std::string_view key, const toml::node& value,
                                 std::string_view expected) {
  std::ostringstream found;
  if (value.is_value()) {
    found << toml::node_view(value);
  } else {
    found << (value.is_table() ? "a table" : value.as_array()->empty() ? "[]" : "a list");
  }
  fail_at(value.source(), fmt::format("{}: expected {}, found {}", key, expected, found.str()));
}

std::string text_of(std::string_view key, const toml::node& value) {
  std::string text = value.value_exact<std::string>().value_or("");
  if (text.empty()) fail_expecting(key, value, "a path in quotes");
  // In "Data\new", TOML takes \n for a line end.
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    fail_at(value.source(),
            fmt::format("{}: the path has a control character; write / for each \\", key));
  }
  return text;
}

std::vector<std::string> texts_of(std::string_view key, const toml::node& value) {
  const toml::array* const list = value.as_array();
  if (list == nullptr) return {text_of(key, value)};
  std::vector<std::string> texts;
  texts.reserve(list->size());
  for (const toml::node& item : *list) texts.push_back(text_of(key, item));
  return texts;
}

std::vector<std::string> counts_of(const toml::node& value) {
  const toml::table* const table = value.as_table();
  if (table == nullptr) fail_expecting("expect", value, "counts, as in { invk = 21, files = 11 }");
  std::vector<std::string> counts;
  for (const auto& [name, item] : *table) {
    const std::int64_t count = item.value_exact<std::int64_t>().value_or(-1);
    if (count < 0) fail_expecting(fmt::format("expect.{}", name.str()), item, "a count");
    counts.push_back(fmt::format("{}={}", name.str(), count));
  }
  return counts;
}

toml::table parse_project_file() {
  // The parser calls itself for each part of a dotted key, so this also bounds its stack.
  constexpr std::uint64_t longest = 32 << 10;
  const Bytes text = normalise_text(read_file(project_file_name, longest));
  try {
    return toml::parse(as_text(text));
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    fail_at(error.source(),
            fmt::format("not valid TOML: {}{}", cause,
                        cause.ends_with("value type")        ? "; text goes in straight quotes"
                        : cause.find("escape") != cause.npos ? "; write / for each \\"
                                                             : ""));
  }
}

}  // namespace

ProjectSettings read_project_file() {
  if (!exists(link_status(project_file_name))) return {};
  ProjectSettings settings;
  for (const auto& [name, value] : parse_project_file()) {
    const std::string key(name.str());
    ProjectSetting setting{.line = name.source().begin.line};
    if (key == "docs" || key == "root" || key == "golden") {
      setting.values = {text_of(key, value)};
    } else if (key == "paths" || key == "exclude") {
      setting.values = texts_of(key, value);
    } else if (key == "expect") {
      setting.values = counts_of(value);
    } else if (key == "strict") {
      if (!value.is_boolean()) fail_expecting(key, value, "true or false");
    } else {
      const std::vector<std::string> keys{"paths",  "docs",    "root",  "golden",
                                          "expect", "exclude", "strict"};
      const std::string near = suggestion(key, keys);
      fail_at(name.source(),
              fmt::format("there is no key \"{}\"{}", key,
                          near.empty() ? "; the keys are " + join(keys, ", ") : near));
    }
    if (setting.values.empty() && !value.value_or(false)) continue;
    settings[key == "paths" ? "PATH" : "--" + key] = std::move(setting);
  }
  return settings;
}

}  // namespace tor::cli
