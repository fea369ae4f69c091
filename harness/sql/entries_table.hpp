#pragma once

#include <deque>

#include "harness/sql/stored_rows.hpp"
#include "harness/verify/entries.hpp"

namespace tor::sql {

/// Fills the table `entries`. Its column `data` would be a copy of the whole game, so it is not
/// stored: a file is read again when a statement asks for the bytes of one of its entries.
class EntriesTable {
 public:
  static constexpr std::string_view name = "entries";

  static TableShape shape();

  /// Both must outlive this.
  EntriesTable(StoredRows& rows, const std::vector<std::string>& identities);

  /// Threads may call this together. The workspace must outlive this.
  void add(const Workspace& workspace, std::size_t position, const Source& source,
           const Loaded& loaded);

  std::uint64_t largest_entry() const { return largest_entry_; }

 private:
  struct Origin {
    const Workspace* workspace = nullptr;
    Source source;
    std::string sha256;
  };
  struct HeldFile {
    std::size_t position = 0;
    ByteStore buffers;
    std::vector<ByteSpan> entries;
    std::uint64_t size = 0;
  };

  Value data_of(std::size_t position, std::size_t row);
  HeldFile read_again(std::size_t position) const;

  StoredRows& rows_;
  const std::vector<std::string>& identities_;
  std::map<std::size_t, Origin> origins_;  ///< By position, for the files that could be read.
  std::deque<HeldFile> held_;              ///< The last that were read, the newest first.
  std::uint64_t held_size_ = 0;
  std::uint64_t largest_entry_ = 0;
  std::mutex mutex_;
};

}  // namespace tor::sql
