#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/jobs/survey/draft.hpp"
#include "harness/jobs/survey/listing.hpp"
#include "harness/jobs/survey/survey.hpp"
#include "harness/support/failure.hpp"
#include "harness/verify/totals.hpp"

namespace tor::survey {
namespace {

std::string parse_magic(const std::string& given) {
  constexpr std::string_view prefix = "hex:";
  const std::optional<Bytes> bytes =
      given.starts_with(prefix) ? from_hex(given.substr(prefix.size())) : Bytes(as_bytes(given));
  if (!bytes || bytes->empty() || bytes->size() > header_reach) {
    throw Failure(
        "--magic: expected 1 to {} bytes, as text or as hex: and pairs of digits, found \"{}\"",
        header_reach, given);
  }
  return std::string(as_text(*bytes));
}

Problem no_such_group(const Group& group, const std::string& given) {
  std::string hint = "; without --magic, survey lists those that there are";
  if (!group.other_spelling().empty()) {
    hint = fmt::format("; did you mean {}?", show_magic(group.other_spelling()));
  } else if (const std::optional<Bytes> bytes =
                 from_hex(given.starts_with("0x") ? given.substr(2) : given)) {
    hint = fmt::format("; for those bytes, write hex:{}", to_hex(*bytes));
  }
  return {"", verdict::nothing_verified,
          fmt::format("no entry or file starts with {}{}", show_magic(group.magic()), hint)};
}

void test_on_all(const std::vector<Hypothesis*>& hypotheses, const Group& group) {
  constexpr std::uint64_t most_bytes = 16 << 20;
  if (hypotheses.empty()) return;
  std::mutex mutex;
  std::map<const Hypothesis*, std::uint64_t> first_orders;
  group.for_each(
      most_bytes, [&](std::uint64_t order, const std::string& name, const Specimen& one) {
        for (Hypothesis* hypothesis : hypotheses) {
          if (hypothesis->holds(one)) continue;
          const std::scoped_lock lock(mutex);
          std::uint64_t& first = first_orders.try_emplace(hypothesis, order).first->second;
          ++hypothesis->exceptions;
          if (order > first) continue;
          first = order;
          hypothesis->first_exception = name;
        }
      });
}

/// What the evidence cannot show.
std::vector<std::string> doubts_about(const Specimens& specimens) {
  const std::size_t distinct = specimens.all.size();
  constexpr std::size_t enough = 10;
  if (distinct < least_specimens) {
    return {fmt::format("too few entries to tell: {}, and it takes {}",
                        counted(distinct, "distinct entry", "distinct entries"), least_specimens)};
  }
  std::vector<std::string> doubts;
  if (distinct < enough)
    doubts.push_back(
        fmt::format("only {} distinct entries, which is too few to tell a constant from a field "
                    "that seldom changes",
                    distinct));
  std::set<std::uint64_t> sizes;
  for (const Specimen& one : specimens.all) sizes.insert(one.size);
  if (sizes.size() < least_specimens)
    doubts.push_back(fmt::format("only {}, which may be too few to tell a size or a count",
                                 counted(sizes.size(), "size")));
  return doubts;
}

void describe_group(const Group& group, Outcome& outcome) {
  const Group::Totals& totals = group.totals();
  const auto formats = [](const Group::Totals& some) {
    return join({some.formats.begin(), some.formats.end()}, ", ");
  };
  outcome.body.push_back(fmt::format("{}: {}, of {} to {} bytes", show_magic(group.magic()),
                                     counted(totals.entries, "entry", "entries"), totals.smallest,
                                     totals.largest));
  if (!totals.formats.empty())
    outcome.notes.push_back(fmt::format(
        "they are read as {} already, but are studied as unknown bytes", formats(totals)));
  if (const Group::Totals* known = group.known_beside())
    outcome.notes.push_back(fmt::format("{} more with this magic, read as {}, left out",
                                        known->entries, formats(*known)));
  outcome.json.set("magic", show_magic(group.magic()))
      .set("entries", totals.entries)
      .set("bytes", totals.bytes);
}

void list_hypotheses(Theory& theory, std::uint64_t entries, Outcome& outcome) {
  Json::Array listed;
  Json::Array rows;
  for (const Hypothesis* hypothesis : theory.all()) {
    const std::uint64_t holds = entries - hypothesis->exceptions;
    Json json = hypothesis->describe();
    const std::string& odd = hypothesis->first_exception;
    rows.emplace_back(Json::Object{
        {"score", fmt::format("{} of {}", holds, entries)},
        {"kind", json["kind"]},
        {"hypothesis", json["text"].string() + (odd.empty() ? "" : "; not in " + odd)}});
    listed.push_back(
        json.set("holds", holds).set("of", entries).set("exception", odd.empty() ? Json() : odd));
  }
  add_table(outcome, {"score", "kind", "hypothesis"}, rows);
  outcome.body.emplace_back();
  const std::string order = theory.big_endian == true ? "big" : "little";
  outcome.summary.push_back(listed.empty() ? "found nothing but the magic"
                                           : counted(listed.size(), "hypothesis", "hypotheses"));
  if (theory.big_endian) outcome.summary.back() += fmt::format("; numbers are {}-endian", order);
  outcome.json.set("byte_order", theory.big_endian ? Json(order) : Json())
      .set("hypotheses", std::move(listed));
}

/// For a page that no other has.
std::string draft_name(const Registry& registry, const std::string& magic) {
  std::string name = lower(trim(magic));
  if (!is_identifier(name) || name.starts_with('_') || name.starts_with("sqlite"))
    name = "magic_" + to_hex(as_bytes(magic));
  return registry.find(name) != nullptr &&
                 (registry.spec().is_built_in(name) || name == raw_format().name())
             ? name + "_draft"
             : name;
}

struct Trial {
  std::uint64_t identical = 0;
  Tally tally;
  std::optional<std::pair<std::uint64_t, Problem>> first_problem;
};

/// The round trip of each entry, by the page alone. Throws PageError.
Trial try_page(const Workspace& workspace, const Group& group, const std::string& name,
               const std::string& page) {
  const Workspace own{std::make_shared<Registry>(std::vector<PageText>{{name, name + ".md", page}}),
                      {.limits = workspace.decoding.limits}};
  const Node guide{.format = own.registry->find(name)};
  DecodeOptions options = own.decoding;
  options.guide = &guide;
  Trial trial;
  std::mutex mutex;
  group.for_each(options.limits.file_size,
                 [&](std::uint64_t order, const std::string& entry, const Specimen& one) {
                   Loaded loaded{.size = one.size};
                   if (one.start.size() == one.size) {
                     loaded.tree = decode(*own.registry, entry, one.start, options);
                   } else {
                     loaded.problem = Problem::from(
                         entry, limit::file_size.refusal(options.limits, std::to_string(one.size)));
                   }
                   const FileResult result = check(own, {.name = entry}, loaded);
                   const std::scoped_lock lock(mutex);
                   trial.tally += result.tally;
                   if (result.verdict == Verdict::identical) {
                     ++trial.identical;
                   } else if (!trial.first_problem || order < trial.first_problem->first) {
                     trial.first_problem = {order, result.problems.at(0)};
                   }
                 });
  return trial;
}

/// The fullest page that round-trips every entry.
void add_draft(const Workspace& workspace, const Group& group, const Theory& theory,
               Outcome& outcome) {
  const std::string name = draft_name(*workspace.registry, group.magic());
  std::string page;
  Trial trial;
  for (const Detail detail : {Detail::pieces, Detail::tables, Detail::header, Detail::magic}) {
    std::string plainer = draft_page(name, group, theory, detail);
    if (plainer == page) continue;
    if (trial.first_problem)
      outcome.notes.push_back("the draft says less, as a fuller one failed: " +
                              trial.first_problem->second.text());
    page = std::move(plainer);
    try {
      trial = try_page(workspace, group, name, page);
    } catch (const PageError& error) {
      trial = {.first_problem = std::pair(0, Problem{"", verdict::refused, error.what()})};
    }
    if (!trial.first_problem) break;
  }
  if (trial.first_problem) outcome.problems.push_back(trial.first_problem->second);
  const bool is_outranked = std::ranges::any_of(
      group.totals().formats, [&](const std::string& format) { return format != name; });
  const std::uint64_t entries = group.totals().entries;
  outcome.summary.push_back(
      fmt::format("the draft round-trips {} of {}: {} typed, {} derived, {} carried",
                  trial.identical, counted(entries, "entry", "entries"), trial.tally.typed,
                  trial.tally.derived, trial.tally.carried));
  outcome.summary.push_back(
      fmt::format("save it as DIR/formats/{}.md, and use it with --docs DIR{}", name,
                  is_outranked || name.ends_with("_draft") ? " --format " + name : ""));
  outcome.json.set("draft", Json::Object{{"name", name},
                                         {"page", page},
                                         {"identical", trial.identical},
                                         {"bytes", tally_json(trial.tally)}});
  outcome.data = std::move(page);
}

}  // namespace

Outcome study_group(const Workspace& workspace, const Corpus& corpus, const std::string& magic,
                    bool draft) {
  Outcome outcome = corpus.begin_outcome();
  const Group group(workspace, corpus, parse_magic(magic), outcome.problems);
  if (group.totals().entries == 0) {
    outcome.problems.push_back(no_such_group(group, magic));
    return outcome;
  }
  describe_group(group, outcome);
  const Specimens specimens = group.specimens();
  Theory theory = [&] {
    const Stage stage(workspace.clock(), "propose hypotheses");
    return Theory(specimens);
  }();
  test_on_all(theory.all(), group);
  list_hypotheses(theory, group.totals().entries, outcome);
  const std::vector<std::string> doubts = doubts_about(specimens);
  if (specimens.all.size() < least_specimens) outcome.summary.clear();
  append(outcome.summary, doubts);
  outcome.json.set("too_few", specimens.all.size() < least_specimens).set("doubts", doubts);
  if (draft) add_draft(workspace, group, theory, outcome);
  return outcome;
}

}  // namespace tor::survey
