#pragma once

#include <set>

#include "codec/core/registry.hpp"
#include "harness/support/json.hpp"

/// Confirmation reports. docs/reports.md describes them.
namespace tor::report {

/// The key of wording and game content, which no comparison looks at.
inline constexpr std::string_view prose_key = "prose";

/// Builds a JSON object of any size in linear time. A repeated key gets a number.
class Keyed {
 public:
  void add(std::string_view key, Json value);
  Json finish() { return std::move(fields_); }

 private:
  Json::Object fields_;
  std::map<std::string, std::size_t> uses_;
};

using PageSet = std::set<std::string, std::less<>>;

/// Adds the pages whose tables a format reads.
void add_pages_of(const Format& format, PageSet& pages);

/// "invk: sections". A heading is part of it only where headings tell tables apart.
std::string table_id(const PageTable& table);

/// A hash of each table of every page, by id. Prose and spacing change none.
Json table_hashes(const Spec& spec);

/// The rows of these pages' Superseded and Gate tables.
Json superseded_json(const Spec& spec, const PageSet& pages);
Json gates_json(const Spec& spec, const PageSet& pages);

}  // namespace tor::report
