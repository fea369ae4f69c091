#include "harness/jobs/report/document.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/summary.hpp"

namespace tor::report {
namespace {

/// Of problems, remarks and changes. The JSON has them all.
constexpr std::size_t most_lines = 200;

std::vector<std::string> strings_of(const Json& array) {
  std::vector<std::string> strings;
  for (const Json& item : array.array()) strings.push_back(item.string());
  return strings;
}

template <class List, class Item>
void add_capped(List list, std::vector<Item> List::* items, Section& section) {
  const std::size_t size = (list.*items).size();
  (list.*items).resize(std::min(size, most_lines));
  if (size > 0) section.blocks.emplace_back(std::move(list));
  if (size > most_lines) {
    section.blocks.emplace_back(
        Paragraph{fmt::format("The JSON lists {} more.", size - most_lines)});
  }
}

Text counts_text(const Json& counts) {
  const bool all = counts["total"].count() > 0 && counts["identical"] == counts["total"];
  return {identical_of(counts), all ? Look::good : Look::bad};
}

Text verdict_text(const std::string& verdict) {
  return {verdict, verdict == "identical" || verdict == "holds"      ? Look::good
                   : verdict == "skipped" || verdict == "not tested" ? Look::muted
                                                                     : Look::bad};
}

Section problems_section(const Report& report) {
  Grid grid{{"Problem", "Entry", "Rule", "Offset", "Field", "Detail"}};
  for (const Json& problem : report.results["problems"].array()) {
    const auto text = [&](std::string_view key) {
      const Json* value = problem.find(key);
      return value == nullptr ? "" : value->is_string() ? value->string() : value->dump();
    };
    std::vector<std::string> detail;
    if (const Json* prose = problem.find(prose_key)) detail = strings_of(*prose);
    if (!text("message").empty()) detail.insert(detail.begin(), text("message"));
    grid.rows.push_back({{text("verdict"), Look::bad},
                         code_text(text("entry")),
                         code_text(text("rule")),
                         {text("offset"), Look::number},
                         code_text(text("field")),
                         join(detail, "; ")});
  }
  Section section{"Problems"};
  add_capped(std::move(grid), &Grid::rows, section);
  if (!report.about["include_content"].boolean()) {
    section.blocks.emplace_back(Paragraph{
        "Messages that quote bytes or rows are left out. The command printed them in full."});
  }
  return section;
}

Section basis_section(const Report& report) {
  const Json& about = report.about;
  const Json& results = report.results;
  Grid run{{"Item", "Value"},
           {{"Command", code_text(about["command"].string())},
            {"Tool",
             fmt::format("tor {}, commit {}", about["version"].string(), about["commit"].string())},
            {"Codec sources", code_text(report.codec_sha256)},
            {"Tables and facts", code_text(results["tables_sha256"].string())}}};
  if (!about["outside_tables"].array().empty()) {
    run.rows.push_back({"Tables from --docs", join(strings_of(about["outside_tables"]), "; ")});
  }
  Grid entries{.columns = {"Format", "Entries"}, .title = "Entries"};
  for (const auto& [name, format] : results["formats"].object()) {
    for (const Json& in_file : format["entries"].array()) {
      entries.rows.push_back({name, code_text(in_file.string())});
    }
  }
  Grid files{.columns = {"File", "Bytes", "SHA-256", "Result"}, .title = "Files"};
  for (const auto& [name, source] : results["sources"].object()) {
    const Json& worse = source[source["round_trip"] == "identical" ? "read_back" : "round_trip"];
    files.rows.push_back({code_text(name), number_text(source["size"]),
                          code_text(source["sha256"].string()), verdict_text(worse.string())});
  }
  files.caption = counted(files.rows.size(), "file");
  return {"Based on", {std::move(run), std::move(files), std::move(entries)}};
}

Section provenance_section(const Json& results) {
  const Json& provenance = results["provenance"];
  Bullets lines{{provenance_sentence(results)}};
  const Json& executable = provenance["executable"];
  if (executable.is_null()) {
    lines.items.emplace_back("No executable was given.");
  } else {
    lines.items.push_back(fmt::format(
        "The executable has SHA-256 {}, which is {}. That the files came with it is the "
        "reviewer's word.",
        executable["sha256"].string(),
        executable["build"].is_null() ? "no build that the pages name"
                                      : "build " + executable["build"].string()));
  }
  for (const auto& [edition, count] : provenance["editions"].object()) {
    lines.items.push_back(fmt::format("The published hash of {} matches in {}.", edition,
                                      counted(count.count(), "file")));
  }
  for (const auto& [entry, name] : provenance["published"].object()) {
    lines.items.push_back(
        fmt::format("{} has the published hash of a real entry: {}.", entry, name.string()));
  }
  if (const Json& golden = provenance["golden"]; golden.is_null()) {
    lines.items.emplace_back("No golden set was given.");
  } else {
    lines.items.push_back(fmt::format("The golden set's lock has the same hash for {}.",
                                      counted(golden["matching"].count(), "file")));
    for (const std::string& name : strings_of(golden["differing"])) {
      lines.items.push_back(fmt::format("The lock has another hash for {}.", name));
    }
    for (const std::string& name : strings_of(golden["missing"])) {
      lines.items.push_back(fmt::format("The lock lists {}, which is missing.", name));
    }
    for (const std::string& name : strings_of(golden["unlisted"])) {
      lines.items.push_back(fmt::format("The lock does not list {}.", name));
    }
  }
  Section section{"Provenance"};
  add_capped(std::move(lines), &Bullets::items, section);
  return section;
}

Section results_section(const Json& results) {
  Grid grid{{"Layer", "Round trip", "Read-back", "Typed", "Derived", "Carried", "Reused"}};
  const auto add = [&](const std::string& name, const Json& counts, const Json& bytes) {
    grid.rows.push_back({name, counts_text(counts["round_trip"]), counts_text(counts["read_back"]),
                         number_text(bytes["typed"]), number_text(bytes["derived"]),
                         number_text(bytes["carried"]), number_text(bytes["reused"])});
  };
  for (const auto& [name, format] : results["formats"].object()) add(name, format, format["bytes"]);
  if (const std::uint64_t unknown = results["carried_entries"].count(); unknown > 0) {
    const Text unverified("not verified", Look::muted);
    grid.rows.push_back({counted(unknown, "entry", "entries") + " carried whole", unverified,
                         unverified, number_text(0), number_text(0),
                         number_text(bytes_of_unknown_entries(results)), number_text(0)});
  }
  add("Whole files", results["files"], results["bytes"]);

  Bullets lines;
  if (std::string untyped = untyped_sentence(results); !untyped.empty()) {
    lines.items.push_back(std::move(untyped));
  }
  const Json& streams = results["streams"];
  if (streams["reused"].count() + streams["compressed"].count() > 0) {
    lines.items.push_back(fmt::format(
        "Compressed streams: {} reused because the rebuilt payload was the same, {} compressed "
        "afresh.",
        streams["reused"].count(), streams["compressed"].count()));
  }
  for (const auto& [settings, count] : results["zlib_settings"].object()) {
    const std::string amount = counted(count.count(), "stream");
    lines.items.push_back(settings == "none"
                              ? fmt::format("No zlib settings reproduce {}.", amount)
                              : fmt::format("zlib {} reproduces {}.", settings, amount));
  }
  for (const auto& [note, count] : results["layout_notes"].object()) {
    lines.items.push_back(fmt::format("Not in stock layout, and kept as a note: {}, {}.", note,
                                      counted(count.count(), "time")));
  }
  for (const std::string& remark : strings_of(results["remarks"])) {
    lines.items.push_back("Remark on " + remark);
  }
  Section section{
      "Results",
      {Paragraph{"Each entry was rebuilt from its rows, and again from their JSON Lines "
                 "text, and compared with its own bytes. Typed bytes come from named "
                 "fields, derived ones are worked out by the encoder, and carried ones "
                 "are copied, which proves nothing about them. Reused bytes are those of "
                 "compressed streams that were copied because their payload was rebuilt."},
       std::move(grid), Figure::coverage}};
  add_capped(std::move(lines), &Bullets::items, section);
  return section;
}

Section carried_section(const Json& carried) {
  Grid grid{{"Entry", "Bytes", "What"}};
  for (const Json& part : carried.array()) {
    const Json& kind = part["kind"];
    grid.rows.push_back({code_text(part["entry"].string()), number_text(part["size"]),
                         kind == "span" ? fmt::format("{} at offset {}", part["field"].string(),
                                                      part["offset"].count())
                         : kind == "not_decoded" ? "not decoded"
                                                 : "of no known format"});
  }
  Section section{"Carried",
                  {Paragraph{fmt::format("These entries, and these spans of {} bytes or more, were "
                                         "only copied, and so are not verified.",
                                         CarriedSpan::large)}}};
  add_capped(std::move(grid), &Grid::rows, section);
  return section;
}

Section probes_section(const Json& results) {
  Section section{
      "Refusal probes",
      {Paragraph{"For each rule, a copy of each accepted entry was damaged in memory and "
                 "decoded again. It counts only if exactly that rule refused it."}}};
  for (const auto& [name, format] : results["formats"].object()) {
    Grid grid{.columns = {"Rule", "Refused", "Note"}, .title = name};
    for (const auto& [rule, probe] : results["probes"].object()) {
      if (probe["format"] != name) continue;
      const std::uint64_t tried = probe["tried"].count();
      const std::uint64_t passed_over = probe["entries"].count() - tried;
      const bool held = tried > 0 && probe["refused"] == probe["tried"];
      grid.seen.first += held ? 1 : 0;
      grid.rows.push_back({code_text(rule),
                           tried == 0 ? Text("not tried", Look::muted)
                                      : Text(fmt::format("{}/{}", probe["refused"].count(), tried),
                                             held ? Look::good : Look::bad),
                           tried == 0        ? "No entry offered a place to try."
                           : passed_over > 0 ? counted(passed_over, "more entry", "more entries") +
                                                   " offered no place to try."
                                             : ""});
    }
    grid.seen.second = grid.rows.size();
    grid.caption =
        fmt::format("{} of {} shown to refuse", grid.seen.first, counted(grid.rows.size(), "rule"));
    section.blocks.emplace_back(std::move(grid));
  }
  return section;
}

Section facts_section(const Json& facts) {
  Grid grid{{"Fact", "Result", "Rows tested", "Counter-examples"}};
  Grid queries{.columns = {"Fact", "Query for counter-examples"}, .title = "Queries"};
  for (const auto& [sentence, fact] : facts.object()) {
    const Json* error = fact.find("error");
    grid.rows.push_back({fmt::format("{}: {}{}", fact["page"].string(), sentence,
                                     error ? " Its SQL is wrong: " + error->string() : ""),
                         verdict_text(fact["result"].string()), number_text(fact["rows"]),
                         number_text(fact["counter_examples"])});
    queries.rows.push_back({sentence, code_text(fact["query"].string())});
  }
  if (grid.rows.empty())
    return {"Facts", {Paragraph{"The pages of these formats state no facts."}}};
  return {"Facts", {std::move(grid), std::move(queries)}};
}

Section unchecked_section(const Json& results) {
  Bullets lines{{"Nothing was tried in the game. Static evidence never passes an in-game gate."}};
  const auto add = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) lines.items.push_back(fmt::format("{}: {}.", what, count));
  };
  add(results["files"]["skipped"].count(),
      results["options"].find("format") != nullptr
          ? "Files that were not decoded, and only hashed"
          : "Files of no known format, which were only hashed");
  const std::uint64_t not_decoded = results["not_decoded"].count();
  add(results["carried_entries"].count() - not_decoded,
      "Entries of no known format, which were only carried");
  add(not_decoded, "Entries that were not decoded, and only carried");
  for (const auto& [name, format] : results["formats"].object()) {
    add(format["expected_entries"].count() - format["expected_entries_present"].count(),
        fmt::format("Entries that the {} page expects in files that were not given", name));
  }
  add(ProbeCounts(results["probes"]).untried, "Rules with no place to try");
  add(count_where(results["facts"], "result", "not tested"), "Facts with no rows to test");
  if (const Json* only = results["options"].find("format")) {
    lines.items.push_back(fmt::format("Only {} and its containers were decoded.", only->string()));
  }
  Grid gates{{"Page", "In-game gate", "Result"}};
  for (const Json& gate : results["gates"].array()) {
    gates.rows.push_back(
        {gate["page"].string(), gate["gate"].string(), {gate["result"].string(), Look::muted}});
  }
  return {"Not checked", {std::move(lines), std::move(gates)}};
}

Section since_section(const Json& since) {
  Section section{
      fmt::format("Changes since {} of {}", since["review"].string(), since["date"].string())};
  Grid grid{{"What", "Before", "Now"}};
  for (const Json& change : since["changes"].array()) {
    grid.rows.push_back({change["what"].string(), code_text(change["before"].string()),
                         code_text(change["after"].string())});
  }
  if (grid.rows.empty())
    section.blocks.emplace_back(Paragraph{"No source, table or result changed."});
  add_capped(std::move(grid), &Grid::rows, section);
  return section;
}

void drop_empty_parts(Section& section) {
  for (Block& block : section.blocks) {
    Grid* grid = std::get_if<Grid>(&block);
    for (auto at = grid == nullptr ? 0 : std::ssize(grid->columns); at-- > 0;) {
      const auto filled = [&](const Line& row) { return !row[at].text.empty(); };
      if (std::ranges::any_of(grid->rows, filled)) continue;
      grid->columns.erase(grid->columns.begin() + at);
      for (Line& row : grid->rows) row.erase(row.begin() + at);
    }
  }
  std::erase_if(section.blocks, [](const Block& block) {
    const Grid* grid = std::get_if<Grid>(&block);
    return grid != nullptr && grid->columns.empty();
  });
}

}  // namespace

Document compose(const Report& report) {
  const Json& about = report.about;
  const Json& results = report.results;
  const Report::Tests tests = report.tests();
  Document document{
      .title = "Confirmation report " + about["review"].string(),
      .byline = about["date"].string() +
                (about["reviewer"].is_null() ? "" : ", by " + about["reviewer"].string()),
      .passed = tests.failed.empty(),
      .verdict = fmt::format("{} files came back byte-identical. {} passed and {} failed.",
                             identical_of(results["files"]["round_trip"]),
                             counted(tests.passed.size(), "check"), tests.failed.size()),
      .status = results["provenance"]["status"].string(),
      .provenance = provenance_sentence(results),
      .method = about["method"].string()};
  if (about["include_content"].boolean()) {
    document.provenance += " This report quotes its sources' content: do not post it publicly.";
  }
  std::vector<Section>& sections = document.sections;
  if (!document.passed) sections.push_back(problems_section(report));
  if (const Json* since = about.find("since")) sections.push_back(since_section(*since));
  sections.push_back(results_section(results));
  if (!results["carried"].array().empty()) sections.push_back(carried_section(results["carried"]));
  sections.push_back({"Byte maps", {Figure::byte_maps}, true});
  sections.push_back(basis_section(report));
  sections.push_back(provenance_section(results));
  sections.push_back(probes_section(results));
  sections.push_back(facts_section(results["facts"]));
  add_claim_sections(results, sections);
  sections.push_back(unchecked_section(results));
  for (Section& section : sections) drop_empty_parts(section);
  return document;
}

}  // namespace tor::report
