#pragma once

#include "codec/core/decode.hpp"
#include "codec/core/finding_log.hpp"
#include "harness/lint/game_files.hpp"
#include "harness/store/finding_marks.hpp"
#include "harness/store/installed_files.hpp"

namespace tor {

/// Lints the files of one source: the source itself, and each member of an archive in it.
class SourceLint {
 public:
  /// It takes only what lies within the entry `only`.
  explicit SourceLint(const Registry& registry, std::string only = {})
      : registry_(registry), only_(std::move(only)) {}

  /// `near` is what the file sees from its folder.
  void add_file(const Node& file, std::string_view name, const Neighbours& near, const Game& story,
                const IsKnown& is_known);

  /// Reports that a file has the same name as `other`.
  void add_twin(const std::string& entry, const std::string& other, const IsKnown& is_known);

  std::vector<EntryFinding> finish() { return all_.finish(); }

  /// How many findings were left out as known.
  std::uint64_t known() const { return known_; }

 private:
  void take(FindingLog& log);

  const Registry& registry_;
  std::string only_;
  FindingLog all_;
  std::uint64_t known_ = 0;
};

/// Where the files that a source names are looked for.
struct LintPlaces {
  const Neighbours& near;            ///< What the source sees from its folder.
  const GameFiles& story;            ///< The game that it is part of.
  bool archives_whole = true;        ///< Whether a file that an archive lacks can be missing.
  const Neighbours* game = nullptr;  ///< What its archives are to be unpacked over.
};

/// Lints a tree with its archives, and also the entries that its --format left carried: an edit to
/// one entry can leave another pointing at nothing.
std::vector<EntryFinding> lint_whole(const Registry& registry, const std::string& name,
                                     const Node& root, DecodeOptions options,
                                     const LintPlaces& places, const IsKnown& is_known);

/// Adds the findings that a change brought to the file `output`. One that would break the game is a
/// guard, and so is each of FormatInfo::guards.
void report_new_findings(const Registry& registry, const std::vector<EntryFinding>& findings,
                         OutputFile& output);

}  // namespace tor
