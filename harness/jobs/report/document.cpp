#include "harness/jobs/report/document.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/summary.hpp"

namespace tor::report {
namespace {

/// Of files, entries, problems, remarks and changes. The JSON has them all.
constexpr std::size_t most_lines = 200;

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

Text counts_text(const RebuildCounts& counts) {
  return {identical_of(counts), counts.all_identical() ? Look::good : Look::bad};
}

Text verdict_text(const std::string& verdict) {
  if (verdict == name_of(Verdict::identical) || verdict == FactResult::holds)
    return {verdict, Look::good};
  const bool untried = verdict == name_of(Verdict::skipped) || verdict == FactResult::not_tested;
  return {verdict, untried ? Look::muted : Look::bad};
}

Section problems_section(const Report& report) {
  Grid grid{{"Problem", "Entry", "Rule", "Offset", "Field", "Detail"}};
  for (const ReportedProblem& problem : report.results.problems) {
    std::vector<std::string> detail = problem.content.value_or(std::vector<std::string>());
    if (!problem.message.empty()) detail.insert(detail.begin(), problem.message);
    grid.rows.push_back({{problem.verdict, Look::bad},
                         code_text(problem.entry),
                         code_text(problem.rule),
                         {problem.offset ? std::to_string(*problem.offset) : "", Look::number},
                         code_text(problem.field),
                         join(detail, "; ")});
  }
  Section section{"Problems"};
  add_capped(std::move(grid), &Grid::rows, section);
  if (!report.about.include_content) {
    section.blocks.emplace_back(Paragraph{
        "Messages that quote bytes or rows are left out. The command printed them in full."});
  }
  return section;
}

Section basis_section(const Report& report) {
  const About& about = report.about;
  const Results& results = report.results;
  Grid run{{"Item", "Value"},
           {{"Command", code_text(about.command)},
            {"Tool", fmt::format("tor {}, commit {}", about.version, about.commit)},
            {"Code that judged it", code_text(report.codec_sha256)},
            {"Tables and facts", code_text(results.tables_sha256)}}};
  if (!about.outside_tables.empty()) {
    run.rows.push_back({"Tables from --docs", join(about.outside_tables, "; ")});
  }
  Grid entries{.columns = {"Format", "Entries"}, .title = "Entries"};
  for (const auto& [name, format] : results.formats) {
    for (const std::string& in_file : format.entries) {
      entries.rows.push_back({name, code_text(in_file)});
    }
  }
  Grid files{.columns = {"File", "Bytes", "SHA-256", "Result"}, .title = "Files"};
  for (const auto& [name, source] : results.sources) {
    files.rows.push_back({code_text(name), number_text(source.size), code_text(source.sha256),
                          verdict_text(source.verdict())});
  }
  files.caption = counted(files.rows.size(), "file");
  Section section{"Based on", {std::move(run)}};
  add_capped(std::move(files), &Grid::rows, section);
  add_capped(std::move(entries), &Grid::rows, section);
  return section;
}

Section provenance_section(const Results& results) {
  const Provenance& provenance = results.provenance;
  Bullets lines{{provenance_sentence(results)}};
  const std::optional<Executable>& executable = provenance.executable;
  if (!executable) {
    lines.items.emplace_back("No executable was given.");
  } else {
    lines.items.push_back(fmt::format(
        "The executable has SHA-256 {}, which is {}. That the files came with it is the "
        "reviewer's word.",
        executable->sha256,
        executable->build ? "build " + *executable->build : "no build that the pages name"));
  }
  for (const auto& [edition, count] : provenance.editions) {
    lines.items.push_back(
        fmt::format("The published hash of {} matches in {}.", edition, counted(count, "file")));
  }
  for (const auto& [entry, name] : provenance.published) {
    lines.items.push_back(
        fmt::format("{} has the published hash of a real entry: {}.", entry, name));
  }
  if (const std::optional<LockComparison>& golden = provenance.golden; !golden) {
    lines.items.emplace_back("No golden set was given.");
  } else {
    lines.items.push_back(fmt::format("The golden set's lock has the same hash for {}.",
                                      counted(golden->matching, "file")));
    for (const std::string& name : golden->differing) {
      lines.items.push_back(fmt::format("The lock has another hash for {}.", name));
    }
    for (const std::string& name : golden->missing) {
      lines.items.push_back(fmt::format("The lock lists {}, which is missing.", name));
    }
    for (const std::string& name : golden->unlisted) {
      lines.items.push_back(fmt::format("The lock does not list {}.", name));
    }
  }
  Section section{"Provenance"};
  add_capped(std::move(lines), &Bullets::items, section);
  return section;
}

Section results_section(const Results& results) {
  Grid grid{{"Layer", "Round trip", "Read-back", "Typed", "Derived", "Carried", "Reused"}};
  const auto add = [&](const std::string& name, const Rebuilds& counts, const ByteCounts& bytes) {
    grid.rows.push_back({name, counts_text(counts.round_trip), counts_text(counts.read_back),
                         number_text(bytes.typed), number_text(bytes.derived),
                         number_text(bytes.carried), number_text(bytes.reused)});
  };
  for (const auto& [name, format] : results.formats) add(name, format, format.bytes);
  if (const std::uint64_t unknown = results.carried_entries; unknown > 0) {
    const Text unverified("not verified", Look::muted);
    grid.rows.push_back({counted(unknown, "entry", "entries") + " carried whole", unverified,
                         unverified, number_text(0), number_text(0),
                         number_text(bytes_of_unknown_entries(results)), number_text(0)});
  }
  add("Whole files", results.files, results.bytes);

  Bullets lines;
  if (std::string untyped = untyped_sentence(results); !untyped.empty()) {
    lines.items.push_back(std::move(untyped));
  }
  const StreamCounts& streams = results.streams;
  if (streams.reused + streams.compressed > 0) {
    lines.items.push_back(fmt::format(
        "Compressed streams: {} reused because the rebuilt payload was the same, {} compressed "
        "afresh.",
        streams.reused, streams.compressed));
  }
  if (const std::optional<ZlibSample>& sample = results.zlib_sample) {
    lines.items.push_back(
        fmt::format("The search for zlib settings tried a sample: {} of the {} streams, one in "
                    "every {} from the "
                    "first. With --recompress it tries all.",
                    sample->tried, sample->total, sample->every));
  }
  for (const auto& [settings, count] : results.zlib_settings) {
    const std::string amount = counted(count, "stream");
    lines.items.push_back(settings == "none"
                              ? fmt::format("No zlib settings reproduce {}.", amount)
                              : fmt::format("zlib {} reproduces {}.", settings, amount));
  }
  for (const auto& [note, count] : results.layout_notes) {
    lines.items.push_back(fmt::format("Not in stock layout, and kept as a note: {}, {}.", note,
                                      counted(count, "time")));
  }
  for (const std::string& remark : results.remarks) {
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

Section carried_section(const std::vector<CarriedPart>& carried) {
  Grid grid{{"Entry", "Bytes", "What"}};
  for (const CarriedPart& part : carried) {
    grid.rows.push_back({code_text(part.entry), number_text(part.size), part.what()});
  }
  Section section{"Carried",
                  {Paragraph{fmt::format("These entries, and these spans of {} bytes or more, were "
                                         "only copied, and so are not verified.",
                                         CarriedSpan::large)}}};
  add_capped(std::move(grid), &Grid::rows, section);
  return section;
}

Section probes_section(const Results& results) {
  Section section{
      "Refusal probes",
      {Paragraph{"For each rule, a copy of each accepted entry was damaged in memory and "
                 "decoded again. It counts only if exactly that rule refused it."}}};
  for (const auto& [name, format] : results.formats) {
    Grid grid{.columns = {"Rule", "Refused", "Note"}, .title = name};
    for (const auto& [rule, probe] : results.probes) {
      if (probe.format != name) continue;
      const std::uint64_t tried = probe.tried;
      const std::uint64_t passed_over = probe.entries - tried;
      const bool held = probe.held();
      grid.seen.first += held ? 1 : 0;
      grid.rows.push_back({code_text(rule),
                           tried == 0 ? Text("not tried", Look::muted)
                                      : Text(fmt::format("{}/{}", probe.refused, tried),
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

Section facts_section(const NamedList<FactResult>& facts) {
  Grid grid{{"Fact", "Result", "Rows tested", "Counter-examples"}};
  Grid queries{.columns = {"Fact", "Query for counter-examples"}, .title = "Queries"};
  for (const auto& [sentence, fact] : facts) {
    grid.rows.push_back({fmt::format("{}: {}{}", fact.page, sentence,
                                     fact.error.empty() ? "" : " Its SQL is wrong: " + fact.error),
                         verdict_text(fact.result), number_text(fact.rows),
                         number_text(fact.counter_examples)});
    queries.rows.push_back({sentence, code_text(fact.query)});
  }
  if (grid.rows.empty())
    return {"Facts", {Paragraph{"The pages of these formats state no facts."}}};
  return {"Facts", {std::move(grid), std::move(queries)}};
}

Section unchecked_section(const Results& results) {
  Bullets lines{{"Nothing was tried in the game. Static evidence never passes an in-game gate."}};
  const auto add = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) lines.items.push_back(fmt::format("{}: {}.", what, count));
  };
  const std::string& only = results.options.only_format;
  add(results.files.skipped, !only.empty() ? "Files that were not decoded, and only hashed"
                                           : "Files of no known format, which were only hashed");
  const std::uint64_t not_decoded = results.not_decoded;
  add(results.carried_entries - not_decoded, "Entries of no known format, which were only carried");
  add(not_decoded, "Entries that were not decoded, and only carried");
  for (const auto& [name, format] : results.formats) {
    add(format.expected_entries - format.expected_entries_present,
        fmt::format("Entries that the {} page expects in files that were not given", name));
  }
  add(ProbeCounts(results.probes).untried, "Rules with no place to try");
  add(count_facts(results.facts, FactResult::not_tested), "Facts with no rows to test");
  if (const std::string as = results.options.read_as(); !as.empty())
    lines.items.push_back(fmt::format("No file was recognised: each was read as {}.", as));
  if (!only.empty()) {
    lines.items.push_back(fmt::format("Only {} and its containers were decoded.", only));
  }
  Grid gates{{"Page", "In-game gate", "Result"}};
  for (const InGameGate& gate : results.gates) {
    gates.rows.push_back({gate.page, gate.gate, {gate.result, Look::muted}});
  }
  return {"Not checked", {std::move(lines), std::move(gates)}};
}

Section since_section(const Since& since) {
  Section section{fmt::format("Changes since {} of {}", since.review, since.date)};
  if (since.words.empty()) {
    section.blocks.emplace_back(Paragraph{"No source, table or result changed."});
  }
  add_capped(Bullets{since.words}, &Bullets::items, section);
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

Document compose(const Report& report, const std::string& json_sha256) {
  const About& about = report.about;
  const Results& results = report.results;
  const Report::Tests tests = report.tests();
  Document document{
      .title = "Confirmation report " + about.review,
      .byline = about.date + (about.reviewer ? ", by " + *about.reviewer : ""),
      .stamp = std::string(report.verdict()),
      .verdict = fmt::format(
          "{} {} passed{} and {} failed.", headline(report), counted(tests.passed.size(), "check"),
          tests.warned.empty() ? "" : fmt::format(", {} warned", tests.warned.size()),
          tests.failed.size()),
      .status = results.provenance.status,
      .provenance = provenance_sentence(results),
      .method = about.method,
      .json_name = report.stem() + ".json",
      .json_sha256 = json_sha256,
      .verify_command = about.verify_command};
  if (const std::string posting = posting_sentence(report); !posting.empty())
    document.provenance += ' ' + posting;
  std::vector<Section>& sections = document.sections;
  if (!tests.failed.empty()) sections.push_back(problems_section(report));
  if (!about.warnings.empty())
    add_capped(Bullets{about.warnings}, &Bullets::items,
               sections.emplace_back(Section{"Warnings"}));
  if (about.since) sections.push_back(since_section(*about.since));
  sections.push_back(results_section(results));
  sections.push_back(facts_section(results.facts));
  sections.push_back(unchecked_section(results));
  if (!results.carried.empty()) sections.push_back(carried_section(results.carried));
  sections.push_back({"Byte maps", {Figure::byte_maps}, true});
  sections.push_back(basis_section(report));
  sections.push_back(provenance_section(results));
  sections.push_back(probes_section(results));
  add_claim_sections(results, sections);
  sections.push_back(citations_section(report, json_sha256));
  for (Section& section : sections) drop_empty_parts(section);
  return document;
}

}  // namespace tor::report
