#pragma once

#include <mutex>

#include "harness/jobs/golden/naming.hpp"
#include "harness/jobs/golden/page_record.hpp"
#include "harness/jobs/golden/record.hpp"

namespace tor {

/// The pages and names that a set's layers were accepted with. A key is a name and the hash of what
/// it stands for, so layers that were accepted at different times each keep their own.
struct AcceptedTables {
  static constexpr std::string_view file_name = "tables.json";

  std::map<std::string, PageRecord> pages;
  std::map<std::string, Naming> namings;

  /// Throws Failure unless it holds, unaltered, all that `records` refer to.
  static AcceptedTables read(const fs::path& folder, const Records& records);

  /// With only what `records` refer to.
  std::string text(const Records& records) const;
};

/// Adds today's pages and names to a set. Threads may share it.
class TableRecorder {
 public:
  TableRecorder(const Spec& spec, AcceptedTables& tables) : spec_(spec), tables_(tables) {}

  /// Gives each layer of the record of `root` its keys, and the hash that a rename leaves alone.
  void stamp(const Node& root, FileRecord& record);

 private:
  const std::string& page_keys(const Format& format);
  const std::string& naming_key(const Node& node);

  const Spec& spec_;
  AcceptedTables& tables_;
  std::mutex mutex_;
  std::map<const Format*, std::string> page_keys_;
  std::map<std::vector<const Schema*>, std::string> naming_keys_;
};

}  // namespace tor
