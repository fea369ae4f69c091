#include "harness/jobs/report/facts.hpp"

namespace tor::report {

Facts::Facts(const Workspace& workspace)
    : workspace_(workspace),
      facts_(workspace, PageSet(workspace.registry->spec().pages().begin(),
                                workspace.registry->spec().pages().end())) {}

NamedList<FactResult> Facts::test(const PageSet& pages, std::vector<Problem>& problems) {
  sql::NameSet only_formats;
  if (!workspace_.decoding.only_format.empty()) only_formats = {workspace_.decoding.only_format};
  NamedList<FactResult> results;
  for (const sql::TestedFact& fact : facts_.test(pages, only_formats)) {
    const std::string_view result = fact.failed()   ? FactResult::failed
                                    : fact.rows > 0 ? FactResult::holds
                                                    : FactResult::not_tested;
    results.add(fact.sentence, {fact.table->page, std::string(result), fact.rows,
                                fact.counter_examples, fact.query, fact.error});
    if (fact.failed()) problems.push_back(fact.problem());
  }
  return results;
}

}  // namespace tor::report
