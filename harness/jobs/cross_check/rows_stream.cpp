#include "harness/jobs/cross_check/rows_stream.hpp"

#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/jobs/cross_check/their_rows.hpp"

namespace tor::cross {
namespace {

constexpr std::string_view table_key = "_table";
constexpr std::string_view bytes_key = "_bytes";
constexpr std::string_view entry_key = "_entry";

/// The table that needs no line to announce it: `rows`, or else the format's only one.
std::string main_table(const Format& format) {
  std::set<std::string> stems;
  for (const Schema& schema : format.schemas()) {
    if (!may_be_left_out(schema)) stems.insert(schema.file);
  }
  return stems.size() == 1 ? *stems.begin() : "rows";
}

/// What the rows do not hold, by the key and value that name it in a stream.
using Extras = std::map<std::pair<std::string_view, std::string>, ByteSpan>;

Extras extras_of(const Node& node) {
  Extras extras;
  for (const auto& [name, kept] : node.content.kept) {
    if (name.kind == KeptKind::note) continue;
    extras[{bytes_key, name.index == 0 ? name.name : fmt::format("{}.{}", name.name, name.index)}] =
        kept.bytes;
  }
  for (const Node& child : node.children)
    extras[{entry_key, std::to_string(child.index.value_or(0))}] = child.consumed();
  return extras;
}

/// Which of the stream's own keys a line starts with, if any.
std::string_view marker_of(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('{')) return {};
  line = trim(line.substr(1));
  if (!line.starts_with("\"_")) return {};
  const std::string_view first = line.substr(1, line.find('"', 1) - 1);
  for (const std::string_view key : {table_key, bytes_key, entry_key}) {
    if (first == key) return key;
  }
  return {};
}

class StreamReader {
 public:
  explicit StreamReader(const Subject& subject)
      : subject_(subject),
        extras_(extras_of(subject.node)),
        rows_(subject),
        stem_(main_table(*subject.node.format)) {}

  std::vector<Problem> compare(std::string_view rest) {
    std::string_view run = rest;
    std::size_t lines_before = 0;
    for (std::size_t number = 1; !rest.empty() && problems_.empty(); ++number) {
      const std::size_t length = run.size() - rest.size();
      const std::string_view line = take_line(rest);
      const std::string_view key = marker_of(line);
      if (key.empty()) continue;
      read_run(run.substr(0, length), lines_before);
      try {
        read_marker(key, Json::parse(line), number);
      } catch (const Json::Error& error) {
        add(command_failed, number, "", error.message);
      }
      run = rest;
      lines_before = number;
    }
    if (problems_.empty()) read_run(run, lines_before);
    return problems_.empty() ? rows_.differences() : std::move(problems_);
  }

 private:
  void add(std::string_view verdict, std::size_t line, std::string field, std::string message) {
    problems_.push_back({.entry = subject_.name(),
                         .verdict = verdict,
                         .message = std::move(message),
                         .field = std::move(field),
                         .place = fmt::format("output line {}", line)});
  }

  void read_run(std::string_view text, std::size_t lines_before) {
    if (text.find_first_not_of(" \t\r\n") == text.npos) return;
    Table* const table = rows_.table(stem_);
    if (table == nullptr) {
      std::vector<std::string> stems;
      stems.reserve(subject_.node.content.tables.size());
      for (const Table& ours : stored_tables(subject_.node.content))
        stems.push_back(ours.schema().file);
      add(rows_differ, lines_before + 1, "",
          fmt::format(R"(expected rows after a line {{"{}":NAME}} that names one of {}, found {})",
                      table_key, join(stems, ", "),
                      announced_ ? fmt::format("\"{:.60}\"", stem_) : "no such line"));
      return;
    }
    for (Problem& problem : rows_.read(*table, pieces_of(as_bytes(text)))) {
      const std::string_view verdict = problem.field.empty() ? command_failed : rows_differ;
      add(verdict, lines_before + problem.line, std::move(problem.field),
          std::move(problem.message));
    }
  }

  void read_marker(std::string_view key, const Json& line, std::size_t number) {
    if (line.object().size() != (key == table_key ? 1U : 2U)) {
      line.fail(fmt::format("expected {} beside \"{}\"",
                            key == table_key ? "no key" : "only \"hex\"", key));
    }
    if (key == table_key) {
      stem_ = line[key].string();
      announced_ = true;
      return;
    }
    const std::string name =
        key == entry_key ? std::to_string(line[key].count()) : line[key].string();
    const std::optional<Bytes> bytes = from_hex(line["hex"].string());
    if (!bytes) line.fail("\"hex\": expected pairs of hex digits");
    const auto ours = extras_.find({key, name});
    if (ours != extras_.end() && same_bytes(ours->second, *bytes)) return;
    add(rows_differ, number, fmt::format("{} {:.60}", key, name),
        ours == extras_.end() ? "tor has none of that name" : "tor has other bytes");
  }

  const Subject& subject_;
  Extras extras_;
  TheirRows rows_;
  std::string stem_;
  bool announced_ = false;
  std::vector<Problem> problems_;
};

}  // namespace

Bytes write_stream(const Node& node) {
  Bytes stream;
  std::string current = main_table(*node.format);
  for (const Table& table : stored_tables(node.content)) {
    const Schema& schema = table.schema();
    if (table.empty() || (schema.single && may_be_left_out(schema))) continue;
    if (std::exchange(current, schema.file) != schema.file)
      stream.append(as_bytes(Json(Json::Object()).set(table_key, schema.file).dump() + '\n'));
    const Pieces rows = write_rows(table);
    for (ByteSpan piece = rows(); !piece.empty(); piece = rows()) stream.append(piece);
  }
  for (const auto& [name, bytes] : extras_of(node)) {
    const auto& [key, value] = name;
    stream.append(
        as_bytes(fmt::format(R"({{"{}":{},"hex":"{}"}})", key,
                             key == entry_key ? value : Json(value).dump(), to_hex(bytes))));
    stream.push_back('\n');
  }
  return stream;
}

std::string find_rubbish(ByteSpan stream) {
  std::string_view rest = as_text(stream);
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = trim(take_line(rest));
    if (line.empty() || (line.starts_with('{') && line.ends_with('}'))) continue;
    return fmt::format("line {} is no JSON object: {}", number, line.substr(0, 80));
  }
  return {};
}

std::vector<Problem> compare_stream(const Subject& subject, ByteSpan stream) {
  return StreamReader(subject).compare(as_text(stream));
}

}  // namespace tor::cross
