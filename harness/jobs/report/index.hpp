#pragma once

#include "harness/jobs/report/model.hpp"
#include "harness/store/staged_folder.hpp"

namespace tor::report {

/// The index of a folder of reports.
class Index {
 public:
  /// Reads the reports that are there. Warns of one that cannot be read, a review's name that is
  /// used again, and an index.md of the user's.
  Index(const fs::path& folder, const About& newest, std::vector<std::string>& warnings);

  /// Whether the new report takes the place of one with its date and name.
  bool replaces() const { return replaces_; }

  /// Stages it with the new report, unless index.md is the user's.
  void write(const Report& newest, StagedFolder& staged) &&;

  struct Listed {
    std::string stem;  ///< Of its files, which the user may have renamed.
    Report report;
    bool is_edited = false;
  };

 private:
  std::vector<Listed> listed_;
  std::vector<std::string> unreadable_;
  bool is_users_ = false;
  bool replaces_ = false;
};

/// The warning that a review's name was used before, by the report in `file`.
std::string reuse_warning(const std::string& review, const fs::path& file);

}  // namespace tor::report
