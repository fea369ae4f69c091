#include "codec/formats/cue/cue.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "codec/pages/spec.hpp"

namespace tor::cue {
namespace {

Cue::Commands read_commands(const PageTable& table) {
  const std::map<std::string_view, Argument> known{{"name", Argument::name},
                                                   {"text", Argument::text},
                                                   {"mode", Argument::mode},
                                                   {"number", Argument::number},
                                                   {"time", Argument::time}};
  Cue::Commands commands;
  for (const PageRow& row : table.rows) {
    const auto [command, fresh] = commands.try_emplace(lower(table.identifier(row, "Command")));
    if (!fresh) table.fail(row, fmt::format("the command \"{}\" is repeated", command->first));
    std::vector<Argument>& arguments = command->second;
    for (const std::string_view word : split(table.cell(row, "Arguments"), ' ')) {
      const auto found = known.find(word);
      const auto shares_column = [&](Argument earlier) {
        return earlier == found->second || std::max(earlier, found->second) <= Argument::text;
      };
      if (found == known.end() || std::ranges::any_of(arguments, shares_column)) {
        table.fail(row, fmt::format("Arguments: expected name or text, mode, number and time, each "
                                    "at most once, found \"{}\"",
                                    word));
      }
      arguments.push_back(found->second);
    }
  }
  return commands;
}

Schema line_schema() {
  const auto up_to = [](std::string name, Cell most) {
    return Column{std::move(name), Type::integer, 0, most}.or_null();
  };
  return {.name = "cue",
          .file = "lines",
          .columns = {Column::position("line"), Column::text("command").or_null(),
                      up_to("number", 99), Column::text("text").or_null(),
                      Column::text("mode").or_null(), up_to("minutes", 9999), up_to("seconds", 59),
                      up_to("frames", 74), Column::text("layout")},
          .key = {column::command, column::number},
          .unit = "line"};
}

/// Skips to the next word and returns its start, in lower case. Every file is offered to
/// recognise(), so this must not scan far in binary data.
std::string next_word(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  const std::string_view start = text.substr(0, 32);
  return lower(start.substr(0, start.find_first_of(" \t\r\n")));
}

}  // namespace

Cue::Cue(const Spec& spec)
    : Format(cue::info()),
      commands_(read_commands(spec.table("cue", "commands"))),
      lines_(add_schema(line_schema())) {
  const PageTable& modes = spec.table("cue", "modes");
  for (const PageRow& row : modes.rows) {
    const std::uint64_t size = modes.number(row, "Sector bytes", 0xFFFF);
    if (size == 0) modes.fail(row, "Sector bytes: expected at least 1, found 0");
    sector_sizes_[lower(modes.cell(row, "Mode"))] = size;
    mode_rows_[lower(modes.cell(row, "Mode"))] = &row;
  }
  const PageTable& commands = spec.table("cue", "commands");
  for (const PageRow& row : commands.rows)
    command_rows_[lower(commands.cell(row, "Command"))] = &row;
}

Match Cue::recognise(const Candidate& candidate) const {
  // A sheet has no magic, but it opens with commands that lead up to a FILE and a TRACK.
  std::string_view text = as_text(candidate.prefix).substr(0, 1 << 14);
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  bool has_file = false;
  for (std::string word; commands_.contains(word = next_word(text));) {
    if (has_file && word == "track") return Match::by_content;
    has_file = has_file || word == "file";
    text.remove_prefix(std::min(text.size(), text.find_first_of("\r\n")));
  }
  const bool named = candidate.is_file() && path_ends_with(candidate.name, "*.cue");
  return named ? Match::by_name : Match::no;
}

std::optional<Bytes> Cue::probe(Rule broken, const Node& node) const {
  const std::optional<Range> first = find_range(node, "command");
  if (!first) return std::nullopt;
  Bytes bytes = cut_to(node, first->offset);
  if (broken == rule::truncated) return bytes;
  if (broken == rule::command) return with_number(node, first->offset, 1, '?');
  bytes.append(as_bytes(broken == rule::order ? "INDEX 01 00:00:00\n" : "PREGAP 00:00:75\n"));
  bytes.append(node.consumed().subspan(first->offset));
  return bytes;
}

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "cue",
      .rules = {rule::command, rule::argument, rule::order, rule::truncated},
      .truncated = rule::truncated,
      .tables = {{"cue", "commands", {"Command", "Arguments"}},
                 {"cue", "modes", {"Mode", "Sector bytes"}}},
      .load = load_format<Cue>,
      .weak_magic = true};
  return info;
}

}  // namespace tor::cue
