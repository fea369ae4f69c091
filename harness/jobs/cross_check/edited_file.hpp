#pragma once

#include "harness/jobs/cross_check/edit.hpp"
#include "harness/lint/game_files.hpp"
#include "harness/store/member_hashes.hpp"

namespace tor::cross {

struct EditedFile {
  std::string change;                ///< What the edit did.
  std::optional<SharedBytes> bytes;  ///< Nothing if `build` would refuse it.
  std::string refusal;
};

/// Builds edited copies of one decoded file, with the read-back and the guards of `build`. Only the
/// guards that --allow names are lifted.
class EditBuilder {
 public:
  /// All must outlive it.
  EditBuilder(const Workspace& workspace, const GameFiles& story, const std::string& name,
              const Node& root);

  /// `node` is the layer of the file that `way` edits.
  EditedFile build(const Node& node, const Edit::Way& way) const;

 private:
  const Workspace& workspace_;
  const GameFiles& story_;
  const std::string& name_;
  const Node& root_;
  DecodeOptions decoding_;
  std::string marks_;  ///< Of the findings that the file has before any edit.
  MemberHashes members_;
};

/// A line for each row around a site, with the columns that an edit of `target` leaves alone. A
/// checksum or a length that has gone stale is one of them.
std::vector<std::string> columns_left_alone(const Node& root, const EditSite& site,
                                            const EditTarget& target);

}  // namespace tor::cross
