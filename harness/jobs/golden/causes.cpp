#include "harness/jobs/golden/causes.hpp"

#include <fmt/format.h>

#include <ranges>

#include "codec/base/text.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/golden/guards.hpp"

namespace tor {
namespace {

/// Problems that are put down to one thing.
struct Blamed {
  std::set<std::string> entries;
  std::vector<Problem*> problems;

  void add(Problem& problem) {
    entries.insert(problem.entry);
    problems.push_back(&problem);
  }

  std::string count() const { return counted(entries.size(), "entry differs", "entries differ"); }
};

bool can_be_felt(const PageChange& change) {
  return change.shapes_rows && change.kind != PageChange::Kind::renamed;
}

/// Not those about sources or the set itself, nor about how much this machine can hold.
bool is_of_the_codec(const Problem& problem) {
  return (problem.verdict == verdict::rows_changed || problem.verdict == verdict::bytes_changed ||
          problem.verdict == verdict::verdict_changed) &&
         !problem.rule.starts_with("limit.");
}

std::string listed(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most) {
    const std::size_t more = items.size() - most;
    items.resize(most);
    items.push_back(fmt::format("and {} more", more));
  }
  return join(items, ", ");
}

class ChangeExplainer {
 public:
  ChangeExplainer(const GateContext& context, Outcome& outcome)
      : workspace_(context.workspace), history_(context.history), outcome_(outcome) {}

  void add(GatedFile& file) {
    std::map<std::string, std::vector<const GatedLayer*>> by_entry;
    for (const GatedLayer& layer : file.layers) {
      by_entry[file.result.name + layer.golden->entry].push_back(&layer);
      for (const PageRecord* page : layer.pages) add_page(*page);
      if (layer.names == nullptr) continue;
      if (!layer.names->renames.empty()) ++renamed_;
      if (!seen_names_.insert(layer.names).second) continue;
      renames_.insert(layer.names->renames.begin(), layer.names->renames.end());
      for (const NameMove& move : layer.names->moves)
        moves_[layer.golden->format].emplace(move.name, move.text);
    }
    unknown_names_ += file.unknown_names;
    for (Problem& problem : file.problems) {
      const auto layers = by_entry.find(problem.entry);
      if (is_of_the_codec(problem) && layers != by_entry.end()) blame(problem, layers->second);
    }
  }

  std::vector<std::string> finish() {
    Json::Array all;
    for (const auto& [page, changes] : changes_) {
      tell_of_page(page, changes);
      for (const PageChange& change : changes) all.push_back(change.json());
    }
    tell_of_code();
    tell_of_renames();
    if (unfelt_ > 0) {
      outcome_.warnings.push_back(fmt::format(
          "the tables have {} since the set was accepted that no rows show; tor accept records {}",
          counted(unfelt_, "change"), unfelt_ == 1 ? "it" : "them"));
    }
    outcome_.json.set("causes", outcome_.causes).set("table_changes", std::move(all));
    return notes_;
  }

 private:
  void add_page(const PageRecord& page) {
    const auto [known, added] = felt_.try_emplace(&page, false);
    if (!added) return;
    for (const PageChange& change : history_.changes_of(page)) {
      known->second = known->second || can_be_felt(change);
      if (change.kind == PageChange::Kind::moved) moved_on_pages_.insert(change.old_name);
      if (said_.insert(change.text()).second) changes_[page.page].push_back(change);
    }
  }

  /// On the changed pages of the entry's innermost layer that has any, or else on its code.
  void blame(Problem& problem, const std::vector<const GatedLayer*>& layers) {
    for (const GatedLayer* layer : std::views::reverse(layers)) {
      bool found = false;
      for (const PageRecord* page : layer->pages) {
        if (!felt_.at(page)) continue;
        on_pages_[page->page].add(problem);
        found = true;
      }
      if (found) return;
    }
    const GatedLayer& innermost = *layers.back();
    if (innermost.golden->format == raw_format().name()) return;
    on_code_[innermost.golden->format].add(problem);
    if (innermost.pages.empty()) unrecorded_.insert(innermost.golden->format);
  }

  void tell_of_page(const std::string& page, const std::vector<PageChange>& changes) {
    constexpr std::size_t most_in_cause = 3;
    const auto blamed = on_pages_.find(page);
    std::vector<std::string> suspects;
    std::vector<std::string> unused_moves;
    for (const PageChange& change : changes) {
      if (change.kind == PageChange::Kind::passed_over) {
        outcome_.problems.push_back({"", verdict::table_passed_over, change.text()});
        if (can_be_felt(change)) suspects.push_back(change.what);
        passed_over_ = true;
      } else if (change.kind == PageChange::Kind::renamed) {
        renames_.emplace(std::pair(change.old_name, change.new_name),
                         fmt::format("{} in {}.md", change.detail, page));
      } else if (blamed != on_pages_.end() && can_be_felt(change)) {
        suspects.push_back(change.what);
        if (workspace_.verbose || suspects.size() > most_in_cause)
          notes_.push_back("note: " + change.text());
      } else if (change.kind == PageChange::Kind::moved) {
        unused_moves.push_back(change.what);
      } else {
        notes_.push_back("note: " + change.text());
        ++unfelt_;
      }
    }
    fail_unused_moves(page + ".md", unused_moves);
    if (blamed == on_pages_.end()) return;
    outcome_.causes.push_back(fmt::format("{}.md: {}; {}", page, listed(suspects, most_in_cause),
                                          blamed->second.count()));
    fold_repeats(blamed->second.problems);
  }

  void fail_unused_moves(const std::string& where, const std::vector<std::string>& moves) {
    if (moves.empty()) return;
    outcome_.problems.push_back(
        {"", verdict::rows_changed,
         fmt::format("{}: {}; no entry shows it yet", where, join(moves, ", "))});
  }

  void tell_of_code() {
    for (const auto& [format, moves] : moves_) {
      std::vector<std::string> texts;
      for (const auto& [name, text] : moves) {
        if (!moved_on_pages_.contains(name)) texts.push_back(text);
      }
      if (!on_code_.contains(format) && !on_pages_.contains(format))
        fail_unused_moves(format, texts);
    }
    for (const auto& [format, blamed] : on_code_) {
      outcome_.causes.push_back(fmt::format(
          "{}: {}; {}", format,
          unrecorded_.contains(format)
              ? "the set does not record its tables, so either they or the code changed"
              : "its tables read as they did, so the code, an option or another page changed",
          blamed.count()));
      fold_repeats(blamed.problems);
    }
  }

  void tell_of_renames() {
    constexpr std::size_t most = 20;
    std::vector<std::string> texts;
    texts.reserve(renames_.size());
    for (const auto& [names, text] : renames_) texts.push_back(text);
    outcome_.json.set("renames", texts);
    // The names of a built-in table that stands in for another are nothing to accept.
    if (!texts.empty() && !passed_over_) {
      notes_.push_back(fmt::format(
          "note: names were renamed{}, and the numbers are the same: {}; tor accept records the "
          "new names",
          renamed_ > 0 ? " in " + counted(renamed_, "entry", "entries") : "",
          listed(texts, workspace_.verbose ? texts.size() : most)));
    }
    if (unknown_names_ == 0) return;
    outcome_.guards.push_back(gate_guard::unknown_names.raise(
        "", fmt::format("names changed in {}, and the set lacks the old names, so a rename cannot "
                        "be told from a "
                        "name that moved; check the pages, then tor accept records the names",
                        counted(unknown_names_, "entry", "entries"))));
  }

  const Workspace& workspace_;
  const TableHistory& history_;
  Outcome& outcome_;
  std::vector<std::string> notes_;

  std::map<const PageRecord*, bool> felt_;  ///< Whether it has a change that an entry could feel.
  std::map<std::string, std::vector<PageChange>> changes_;  ///< By page.
  std::set<std::string> said_;
  std::set<std::string> moved_on_pages_;
  std::size_t unfelt_ = 0;
  bool passed_over_ = false;

  std::map<std::string, Blamed> on_pages_;
  std::map<std::string, Blamed> on_code_;  ///< By format.
  std::set<std::string> unrecorded_;       ///< Formats whose pages the set does not have.

  std::set<const NameChanges*> seen_names_;
  std::map<std::pair<std::string, std::string>, std::string> renames_;
  std::map<std::string, std::map<std::string, std::string>> moves_;  ///< By format and name.
  std::size_t renamed_ = 0;
  std::size_t unknown_names_ = 0;
};

}  // namespace

std::vector<std::string> explain_changes(const GateContext& context, std::vector<GatedFile>& files,
                                         Outcome& outcome) {
  ChangeExplainer explainer(context, outcome);
  for (GatedFile& file : files) explainer.add(file);
  return explainer.finish();
}

}  // namespace tor
