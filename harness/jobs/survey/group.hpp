#pragma once

#include <set>

#include "harness/jobs/survey/content_sample.hpp"
#include "harness/jobs/survey/specimen.hpp"
#include "harness/verify/entries.hpp"

namespace tor::survey {

/// The unknown entries and files that start with a magic; if there are none, the known ones. Only
/// a sample is held in memory.
class Group {
 public:
  struct Totals {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
    std::uint64_t smallest = 0;
    std::uint64_t largest = 0;
    std::set<std::string> formats;

    void add(const Totals& other);
  };

  /// Reads every source, and adds what could not be read to `problems`.
  Group(const Workspace& workspace, const Corpus& corpus, std::string magic,
        std::vector<Problem>& problems);

  const std::string& magic() const { return magic_; }
  const Totals& totals() const { return members().totals; }

  /// Those that are no part of the group, as it has unknown entries.
  const Totals* known_beside() const;

  /// The magic in the letter case that some entry has it in; empty if none does.
  const std::string& other_spelling() const { return other_spelling_; }

  /// They point into the group.
  Specimens specimens() const;

  /// The group's order is that of the first number.
  using Visit = std::function<void(std::uint64_t order, const std::string& name, const Specimen&)>;

  /// Reads its files again, and visits each entry, on several threads. Of a file that has no known
  /// format, at most `most_bytes` are read.
  void for_each(std::uint64_t most_bytes, const Visit& visit) const;

 private:
  struct Holder {
    const Source* source = nullptr;
    std::string sha256;
    std::uint64_t size = 0;
  };
  struct Members {
    static constexpr std::size_t most_specimens = 128;

    Totals totals;
    std::vector<Holder> holders;
    ContentSample<std::pair<Bytes, Specimen>> sample{most_specimens};
  };

  const Members& members() const { return unknown_.totals.entries > 0 ? unknown_ : known_; }

  /// Returns another spelling of the magic, if it met one.
  std::string visit_file(
      const Source& source, const Loaded& loaded, std::uint64_t most_bytes,
      const std::function<void(const ListedEntry&, const Specimen&)>& visit) const;

  const Workspace& workspace_;
  std::string magic_;
  std::string other_spelling_;
  Members unknown_;
  Members known_;
};

}  // namespace tor::survey
