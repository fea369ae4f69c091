#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/survey/draft_trial.hpp"
#include "harness/jobs/survey/listing.hpp"
#include "harness/jobs/survey/survey.hpp"
#include "harness/support/failure.hpp"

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

}  // namespace

Outcome study_group(const Workspace& workspace, const Corpus& corpus, const std::string& magic,
                    bool draft) {
  Outcome outcome = corpus.begin_outcome();
  // Standard output is for the page alone, even if there turns out to be none.
  if (draft) outcome.data.emplace();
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
