#include "harness/jobs/golden/gate_facts.hpp"

#include <set>
#include <string>

#include "harness/jobs/golden/guards.hpp"

namespace tor {
namespace {

/// Those of the set's formats, and those from outside, which may read what the set only carries.
sql::NameSet pages_of_set(const GateContext& context) {
  const Registry& registry = *context.workspace.registry;
  sql::NameSet formats;
  for (const auto& [name, record] : context.set.records) {
    for (const LayerRecord& layer : record.layers) formats.insert(layer.format);
  }
  sql::NameSet pages;
  for (const auto& format : registry.formats()) {
    if (!formats.contains(format->name())) continue;
    for (const std::string_view page : pages_read_by(*format)) pages.emplace(page);
  }
  for (const PageTable& table : registry.spec().tables()) {
    if (table.outside) pages.insert(table.page);
  }
  return pages;
}

}  // namespace

GateFacts::GateFacts(const GateContext& context)
    : context_(context), facts_(context.workspace, pages_of_set(context)) {}

void GateFacts::test(const std::vector<FileResult>& results, bool partial, Outcome& outcome) {
  std::set<const Format*> formats;
  sql::NameSet only_formats;
  bool any_whole = false;
  for (const FileResult& file : results) {
    if (file.layers.empty()) continue;
    for (const LayerResult& layer : file.layers) formats.insert(layer.format);
    const std::string only = context_.set.options_for(context_.workspace, file.name).only_format;
    any_whole = any_whole || only.empty();
    only_formats.insert(only);
  }
  if (any_whole) only_formats.clear();
  sql::NameSet pages;
  for (const Format* format : formats) {
    for (const std::string_view page : pages_read_by(*format)) pages.emplace(page);
  }

  std::size_t held = 0;
  std::size_t failed = 0;
  std::size_t untested = 0;
  for (sql::TestedFact& fact : facts_.test(pages, only_formats)) {
    if (context_.hide_content) {
      fact.examples.clear();
      if (fact.ran && !fact.error.empty()) fact.error = "its query failed; tor query says why";
    }
    const bool is_built_in = !fact.table->outside || fact.table->restated;
    if (!fact.failed()) {
      ++(fact.rows > 0 ? held : untested);
    } else if (!fact.ran && is_built_in) {
      // A rename can leave a built-in query behind, and a rename is no failure.
      outcome.warnings.push_back("a fact was not tested: " + fact.problem().message);
      ++untested;
    } else {
      const Problem problem = fact.problem();
      Problem& raised = outcome.guards.emplace_back(gate_guard::failed_fact.raise(
          "", problem.message + (partial ? ", in the part of the set that was checked" : "")));
      raised.verdict = problem.verdict;
      raised.details = problem.details;
      ++failed;
    }
  }
  outcome.json.set("facts",
                   Json::Object{{"held", held}, {"failed", failed}, {"not_tested", untested}});
}

}  // namespace tor
