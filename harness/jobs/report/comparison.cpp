#include "harness/jobs/report/comparison.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/changes.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/jobs/report/summary.hpp"

namespace tor::report {
namespace {

using Names = std::vector<std::string>;
using NamedClaim = std::pair<std::string, ClaimResult>;

/// The results that are told apart by name only, and what to call them. Those with no words have
/// more exact ones elsewhere.
constexpr std::array<std::pair<std::string_view, std::string_view>, 15> result_words{{
    {"sources", ""},
    {"tables", ""},
    {"tables_sha256", ""},
    {"facts", ""},
    {"claims", ""},
    {"probes", ""},
    {"formats", "the formats' counts and entries"},
    {"files", "file counts"},
    {"bytes", "byte counts"},
    {"carried", "carried parts"},
    {"expected", "expected counts"},
    {"streams", "compressed streams"},
    {"superseded", "superseded names"},
    {"gates", "in-game gates"},
    {"remarks", "the decoders' remarks"},
}};

/// For each claim of `after`, the place in `before` of the same row of the page, if it had one.
std::vector<std::optional<std::size_t>> same_rows(const std::vector<NamedClaim>& before,
                                                  const std::vector<NamedClaim>& after) {
  std::vector<std::optional<std::size_t>> found(after.size());
  std::vector<bool> taken(before.size());
  const auto match_by = [&](const auto& key_of) {
    std::multimap<std::string, std::size_t> free;
    for (std::size_t at = 0; at < before.size(); ++at) {
      if (!taken[at]) free.emplace(key_of(before[at]), at);
    }
    for (std::size_t at = 0; at < after.size(); ++at) {
      const std::string key = key_of(after[at]);
      const auto match = free.lower_bound(key);
      if (found[at] || key.empty() || match == free.end() || match->first != key) continue;
      found[at] = match->second;
      taken[match->second] = true;
      free.erase(match);
    }
  };
  match_by([](const NamedClaim& claim) { return claim.second.row + '\n' + claim.first; });
  match_by([](const NamedClaim& claim) { return claim.second.row; });
  match_by([](const NamedClaim& claim) { return claim.first; });
  // A field has no number, so a new name in an old place is a rename. A new sentence is not.
  for (std::size_t at = 0; before.size() == after.size() && at < after.size(); ++at) {
    const ClaimResult& was = before[at].second;
    const bool numbered = !was.row.empty() && !after[at].second.row.empty();
    if (!found[at] && !taken[at] && was.occurrences && !numbered) found[at] = at;
  }
  return found;
}

class Comparison {
 public:
  Comparison(const Report& before, const Report& after) : was_(before.results), is_(after.results) {
    say_move("verdict", std::string(before.verdict()), std::string(after.verdict()));
    say_move("provenance", was_.provenance.status, is_.provenance.status);
    compare_formats();
    compare_lists("source", was_.sources, is_.sources,
                  [](const SourceResult& source) { return source.sha256; });
    compare_verdicts();
    compare_facts();
    compare_claims();
    compare_lists("rule", was_.probes, is_.probes, [](const RuleProbes& /*rule*/) { return 0; });
    compare_probes();
    compare_tables();
    compare_code(before, after);
    compare_the_rest();
  }

  std::vector<Difference> found;

 private:
  void say_move(const std::string& subject, const std::string& from, const std::string& to) {
    if (from != to) found.push_back({fmt::format("{}: {} to {}", subject, from, to)});
  }

  void say_count(std::string_view noun, std::string_view verb, Names names) {
    if (names.empty()) return;
    std::string what = fmt::format("{} {}", counted(names.size(), noun), verb);
    found.push_back({std::move(what), std::move(names)});
  }

  template <class Value, class Essence>
  void compare_lists(std::string_view noun, const NamedList<Value>& before,
                     const NamedList<Value>& after, const Essence& essence_of) {
    Names changed;
    Names added;
    Names dropped;
    for (const auto& [name, value] : after) {
      const Value* old = before.find(name);
      if (old == nullptr) {
        added.push_back(name);
      } else if (essence_of(*old) != essence_of(value)) {
        changed.push_back(name);
      }
    }
    for (const auto& [name, value] : before) {
      if (after.find(name) == nullptr) dropped.push_back(name);
    }
    say_count(noun, "changed", std::move(changed));
    say_count(noun, "added", std::move(added));
    say_count(noun, "dropped", std::move(dropped));
  }

  void compare_formats() {
    compare_lists("format", was_.formats, is_.formats,
                  [](const FormatResult& /*one*/) { return 0; });
    for (const auto& [name, format] : is_.formats) {
      const FormatResult* old = was_.formats.find(name);
      if (old == nullptr) continue;
      say_move(name + " entries identical", identical_of(old->round_trip),
               identical_of(format.round_trip));
    }
  }

  void compare_verdicts() {
    std::map<std::string, Names> moves;
    for (const auto& [name, source] : is_.sources) {
      const SourceResult* old = was_.sources.find(name);
      if (old == nullptr || old->verdict() == source.verdict()) continue;
      moves[fmt::format("went from {} to {}", old->verdict(), source.verdict())].push_back(name);
    }
    for (auto& [move, names] : moves) say_count("source", move, std::move(names));
  }

  /// A table of a page that only one run met comes or goes with its format.
  void compare_claims() {
    std::map<std::string_view, Names> rows;
    const PageSet old_pages = pages_in(was_.claims);
    const PageSet new_pages = pages_in(is_.claims);
    const NamedList<ClaimResult> none;
    for (const auto& [table, claims] : is_.claims) {
      const NamedList<ClaimResult>* old = was_.claims.find(table);
      if (old_pages.contains(page_of(table))) compare_rows(table, old ? *old : none, claims, rows);
    }
    for (const auto& [table, claims] : was_.claims) {
      if (new_pages.contains(page_of(table)) && is_.claims.find(table) == nullptr) {
        compare_rows(table, claims, none, rows);
      }
    }
    for (auto& [verb, names] : rows) say_count("row", verb, std::move(names));
  }

  void compare_rows(const std::string& table, const NamedList<ClaimResult>& old_claims,
                    const NamedList<ClaimResult>& new_claims,
                    std::map<std::string_view, Names>& rows) {
    const std::vector<NamedClaim> before(old_claims.begin(), old_claims.end());
    const std::vector<NamedClaim> after(new_claims.begin(), new_claims.end());
    const auto places = same_rows(before, after);
    std::vector<bool> kept(before.size());
    for (std::size_t at = 0; at < after.size(); ++at) {
      const std::string name = fmt::format("{}: {}", table, after[at].first);
      const std::optional<std::size_t> place = places[at];
      if (!place) {
        rows["added"].push_back(name);
        continue;
      }
      kept[*place] = true;
      compare_row(table, before[*place], after[at]);
      const std::string_view verb = evidence_change(before[*place].second, after[at].second);
      if (!verb.empty()) rows[verb].push_back(name);
    }
    for (std::size_t at = 0; at < before.size(); ++at) {
      if (!kept[at]) rows["dropped"].push_back(fmt::format("{}: {}", table, before[at].first));
    }
  }

  void compare_row(const std::string& table, const NamedClaim& before, const NamedClaim& after) {
    const auto& [old_name, was] = before;
    const auto& [name, is] = after;
    const std::string& number = is.row.empty() ? was.row : is.row;
    const std::string subject = number.empty() ? fmt::format("{}: {}", table, old_name)
                                               : fmt::format("{}: {}", page_of(table), number);
    if (!was.row.empty() && !is.row.empty()) {
      say_move(fmt::format("{}: {}", page_of(table), name), was.row, is.row);
    }
    if (old_name == name) return say_move(subject, was.confidence, is.confidence);
    const std::string grade = was.confidence == is.confidence
                                  ? ""
                                  : fmt::format("; {} to {}", was.confidence, is.confidence);
    found.push_back({subject + " renamed" + grade, {fmt::format("{} is now {}", old_name, name)}});
  }

  static std::string_view evidence_change(const ClaimResult& was, const ClaimResult& is) {
    const bool seen = is.occurrences.value_or(0) > 0;
    const bool both_counted = was.occurrences && is.occurrences;
    if (both_counted && seen != (was.occurrences > 0U)) return seen ? "now seen" : "no longer seen";
    if (was.build != is.build) return "stated for another build";
    if (was.same_build != is.same_build) {
      return is.same_build.value_or(false) ? "now checked on the stated build"
                                           : "no longer checked on the stated build";
    }
    const auto bounds = [](const ClaimResult& claim) {
      std::multiset<std::pair<Bound, Bound>> all;
      for (const auto& [field, range] : claim.values) all.emplace(range.least, range.most);
      return all;
    };
    // A report that is for posting withholds some ranges.
    const bool same = was.occurrences == is.occurrences &&
                      (was.values.size() != is.values.size() || bounds(was) == bounds(is));
    return same ? "" : "with other counts or values";
  }

  void compare_facts() {
    compare_lists("fact", was_.facts, is_.facts, [](const FactResult& fact) { return fact.query; });
    Names recounted;
    for (const auto& [sentence, fact] : is_.facts) {
      const FactResult* old = was_.facts.find(sentence);
      if (old == nullptr) continue;
      say_move(fmt::format("fact \"{}\"", sentence), old->result, fact.result);
      const bool same = old->rows == fact.rows && old->counter_examples == fact.counter_examples;
      if (old->result == fact.result && !same) recounted.push_back(sentence);
    }
    say_count("fact", "tested on other rows", std::move(recounted));
  }

  void compare_probes() {
    const auto state = [](const RuleProbes& rule) -> std::string {
      return rule.tried == 0 ? "not tried" : rule.held() ? "refusing" : "failing";
    };
    Names recounted;
    for (const auto& [rule, probe] : is_.probes) {
      const RuleProbes* old = was_.probes.find(rule);
      if (old == nullptr) continue;
      say_move("rule " + rule, state(*old), state(probe));
      const bool same = old->tried == probe.tried && old->refused == probe.refused;
      if (state(*old) == state(probe) && !same) recounted.push_back(rule);
    }
    say_count("rule", "probed on other entries", std::move(recounted));
  }

  void compare_tables() {
    const auto shared = [](const NamedList<std::string>& tables, const PageSet& pages) {
      NamedList<std::string> kept;
      for (const auto& [id, hash] : tables) {
        if (pages.contains(page_of(id))) kept.add(id, hash);
      }
      return kept;
    };
    compare_lists("table", shared(was_.tables, pages_in(is_.tables)),
                  shared(is_.tables, pages_in(was_.tables)), std::identity());
  }

  void compare_code(const Report& before, const Report& after) {
    Names folders;
    for (const auto& [folder, hash] : after.code) {
      const std::string* old = before.code.find(folder);
      if (old != nullptr && *old != hash) folders.push_back(folder);
    }
    const bool same_formats = std::ranges::equal(
        was_.formats, is_.formats, [](const auto& a, const auto& b) { return a.first == b.first; });
    if (!folders.empty() || (same_formats && before.codec_sha256 != after.codec_sha256)) {
      found.push_back({"the code changed", std::move(folders)});
    }
  }

  /// By key, so that a result without words of its own cannot change unsaid.
  void compare_the_rest() {
    const Json before = comparable(json_of(was_));
    const Json after = comparable(json_of(is_));
    Names names;
    std::set<std::string> said;
    for (const Change& change : changes(before, after)) {
      const std::string& key = change.path.front();
      const bool withheld = key == "claims" && std::ranges::count(change.path, "values") > 0 &&
                            (change.before == "absent" || change.after == "absent");
      if (withheld || !said.insert(key).second) continue;
      std::string name = key;
      std::ranges::replace(name, '_', ' ');
      for (const auto& [known, words] : result_words) {
        if (known == key && (!words.empty() || !found.empty())) name = words;
      }
      if (!name.empty()) names.push_back(std::move(name));
    }
    say_count("other result", "changed", std::move(names));
  }

  template <class Value>
  static PageSet pages_in(const NamedList<Value>& tables) {
    PageSet pages;
    for (const auto& [id, value] : tables) pages.emplace(page_of(id));
    return pages;
  }

  const Results& was_;
  const Results& is_;
};

}  // namespace

std::string Difference::text() const {
  constexpr std::size_t most_names = 5;
  if (names.empty()) return what;
  Names shown = names;
  if (shown.size() > most_names) {
    shown.resize(most_names);
    shown.push_back(fmt::format("and {} more", names.size() - most_names));
  }
  return fmt::format("{} ({})", what, join(shown, "; "));
}

std::vector<Difference> differences(const Report& before, const Report& after) {
  return Comparison(before, after).found;
}

}  // namespace tor::report
