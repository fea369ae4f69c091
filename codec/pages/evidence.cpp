#include "codec/pages/evidence.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "codec/base/text.hpp"

namespace tor {
namespace {

constexpr std::array<std::string_view, 5> grade_names{"confirmed", "likely", "guess", "hold",
                                                      "unresolved"};

bool is_dash(std::string_view text) {
  return text == "-" || text == "--" || text == "–" || text == "—" || text == "&mdash;";
}

Confidence read_confidence(const PageTable& table, const PageRow& row) {
  const std::string_view cell = table.cell(row, "Confidence");
  const std::string word = lower(cell.substr(0, cell.find_first_of(" ,;:.(")));
  if (word.empty() || is_dash(word)) return Confidence::unresolved;
  const auto* const found = std::ranges::find(grade_names, word);
  if (found == grade_names.end()) {
    table.fail(row, fmt::format("Confidence: expected confirmed, likely, guess, hold, unresolved "
                                "or a dash, found \"{}\"",
                                cell));
  }
  return static_cast<Confidence>(found - grade_names.begin());
}

std::string first_filled(const PageTable& table, const PageRow& row,
                         std::initializer_list<std::string_view> columns) {
  for (const std::string_view column : columns) {
    const std::string_view cell = table.cell(row, column);
    if (!cell.empty() && !is_dash(cell)) return std::string(cell);
  }
  return {};
}

void warn_at(const PageTable& table, std::size_t line, const std::string& message,
             std::vector<std::string>& warnings) {
  warnings.push_back(fmt::format("{}:{}: {}", table.file, line, message));
}

struct NamedBuilds {
  std::map<std::string, std::string, std::less<>> hashes;
  std::map<std::string, std::set<std::string>> by_file;
};

NamedBuilds read_builds(const std::list<PageTable>& tables, std::vector<std::string>& warnings) {
  NamedBuilds builds;
  for (const PageTable& table : tables) {
    if (table.kind.name != "builds") continue;
    for (const PageRow& row : table.rows) {
      const std::string build(table.cell(row, "Build"));
      const std::string hash = to_hex(from_hex(table.cell(row, "SHA-256")).value_or(Bytes()));
      builds.by_file[table.file].insert(build);
      if (builds.hashes.emplace(build, hash).first->second != hash) {
        warn_at(table, row.line, fmt::format("the build \"{}\" already has another hash", build),
                warnings);
      }
    }
  }
  return builds;
}

void check_table(const PageTable& table, const NamedBuilds& builds,
                 std::vector<std::string>& warnings) {
  const auto check_build = [&](const std::string& build, std::size_t line) {
    if (build.empty() || builds.hashes.contains(build)) return;
    warn_at(table, line, fmt::format("no page names the build \"{}\" by its SHA-256", build),
            warnings);
  };
  check_build(table.build, table.line);
  for (const PageRow& row : table.rows) {
    const std::string build = first_filled(table, row, {"Build"});
    if (build != table.build) check_build(build, row.line);
    if (table.kind.name == "superseded" && first_filled(table, row, {"Replacement"}).empty()) {
      warn_at(table, row.line, "a superseded claim needs its replacement", warnings);
    }
  }
}

}  // namespace

std::string_view name_of(Confidence confidence) {
  return grade_names.at(static_cast<std::size_t>(confidence));
}

std::vector<Claim> read_claims(const PageTable& table) {
  std::vector<Claim> claims;
  for (const PageRow& row : table.rows) {
    Claim claim{&table,
                &row,
                first_filled(table, row, {"Name", "Field", table.columns.front()}),
                read_confidence(table, row),
                first_filled(table, row, {"Source"}),
                first_filled(table, row, {"Reason", "Note", "Meaning"}),
                first_filled(table, row, {"Build"})};
    if (claim.build.empty()) claim.build = table.build;
    claim.lacks_evidence = table.cell(row, "Confidence").empty() ||
                           (claim.source.empty() && claim.confidence != Confidence::unresolved);
    claims.push_back(std::move(claim));
  }
  return claims;
}

void check_evidence(const std::list<PageTable>& tables, const std::vector<Claim>& claims,
                    std::vector<std::string>& warnings) {
  NamedBuilds builds = read_builds(tables, warnings);
  for (const PageTable& table : tables) check_table(table, builds, warnings);
  const PageTable* last_without_build = nullptr;
  for (const Claim& claim : claims) {
    const auto warn = [&](std::string_view fault) {
      warn_at(*claim.table, claim.row->line, fmt::format("\"{}\" {}", claim.name, fault), warnings);
    };
    if (claim.confidence == Confidence::confirmed && claim.source.empty()) {
      warn("is confirmed, but has no source");
    }
    if (claim.confidence == Confidence::hold && claim.note.empty()) {
      warn("is on hold, but has no Reason or Note");
    }
    // Once for each table, since one paragraph mends all of its rows.
    if (claim.build.empty() && builds.by_file[claim.table->file].size() > 1 &&
        std::exchange(last_without_build, claim.table) != claim.table) {
      warn(
          "does not say which of the page's builds it is for; put \"Build: `name`\" above its "
          "table");
    }
  }
}

}  // namespace tor
