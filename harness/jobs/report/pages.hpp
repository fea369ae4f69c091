#pragma once

#include <set>

#include "codec/core/registry.hpp"
#include "harness/jobs/report/model.hpp"

/// Confirmation reports. docs/reports.md describes them.
namespace tor::report {

using PageSet = std::set<std::string, std::less<>>;

/// Adds the pages whose tables a format reads.
void add_pages_of(const Format& format, PageSet& pages);

/// "invk: sections". A heading is part of it only where headings tell tables apart.
std::string table_id(const PageTable& table);

/// The page of a table's id.
std::string_view page_of(std::string_view id);

/// Those of the formats that a run met. A format that is unknown here still has its own.
PageSet pages_met(const Registry& registry, const Results& results);

/// A hash of each table of these pages, by id. Prose and spacing change none.
NamedList<std::string> table_hashes(const Spec& spec, const PageSet& pages);

/// By folder, the hashes of this program's code that reads and judges the formats that a run met.
NamedList<std::string> code_hashes(const Results& results);

std::string hash_of_all(const NamedList<std::string>& hashes);

/// The rows of these pages' Superseded and Gate tables.
std::vector<Superseded> superseded_in(const Spec& spec, const PageSet& pages);
std::vector<InGameGate> gates_in(const Spec& spec, const PageSet& pages);

}  // namespace tor::report
