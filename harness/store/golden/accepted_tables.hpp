#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "harness/store/golden/naming.hpp"
#include "harness/store/golden/page_record.hpp"
#include "harness/store/golden/record.hpp"
#include "harness/store/table_copies.hpp"

namespace tor {

/// The pages and names that a set's layers were accepted with. A key is a name and the hash of what
/// it stands for, so layers that were accepted at different times each keep their own.
struct AcceptedTables {
  static constexpr std::string_view file_name = "tables.json";

  std::map<std::string, PageRecord> pages;
  std::map<std::string, Naming> namings;

  /// Adds what `records` refer to, as far as `stored` has it. Throws Failure, naming `file`, if
  /// any of that was altered.
  void read(ByteSpan stored, const std::string& file, const Records& records);

  /// One that the layer refers to, but that is not here.
  std::optional<std::string> missing_key(const LayerRecord& layer) const;

  /// With only what `records` refer to.
  std::string text(const Records& records) const;

  // These return the key.
  std::string add(PageRecord page);
  std::string add(std::string_view format, Naming naming);

  /// None if they are not known.
  std::vector<const PageRecord*> pages_of(const LayerRecord& layer) const;
};

/// The name in a key of AcceptedTables. Throws Json::Error unless the key is that of `value`.
std::string checked_key_name(const std::string& key, const Json& value);

/// Loads the formats that a set's rows were written with, so that they still read after a page
/// renames something. Threads may share it.
class AcceptedFormats {
 public:
  AcceptedFormats(const Workspace& workspace, const AcceptedTables& tables, const fs::path& folder)
      : today_(workspace.registry), tables_(tables), file_(folder / AcceptedTables::file_name) {}

  /// `tables` are the names of those that the layer's rows are in. Throws Failure or PageError.
  const Registry& registry_for(const LayerRecord& layer, const std::set<std::string>& tables) const;

 private:
  std::shared_ptr<const Registry> today_;
  const AcceptedTables& tables_;
  fs::path file_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<std::string>, StoredPages> loaded_;
};

/// Adds today's pages and names to a set. Threads may share it.
class TableRecorder {
 public:
  TableRecorder(const Spec& spec, AcceptedTables& tables) : spec_(spec), tables_(tables) {}

  /// Gives each layer of the record of `root` its keys.
  void stamp(const Node& root, FileRecord& record);

 private:
  const std::vector<std::string>& page_keys(const Format& format);
  const std::string& naming_key(const Node& node);

  const Spec& spec_;
  AcceptedTables& tables_;
  std::mutex mutex_;
  std::map<const Format*, std::vector<std::string>> page_keys_;
  std::map<std::vector<const Schema*>, std::string> naming_keys_;
};

}  // namespace tor
