#pragma once

#include "codec/layout/record.hpp"

namespace tor::bram {

/// A fixed record whose arrays are stored as byte planes: every item's lowest byte, then every
/// item's next byte, and so on.
class PlanarRecord {
 public:
  PlanarRecord(const PageTable& table, const Spec& spec);

  const Record& record() const { return record_; }
  void read(Reader& in, Table& table, std::initializer_list<Cell> leading) const;
  void write(Writer& out, const Table& table, std::size_t row) const;

 private:
  /// Bytes that lie together both in the file and in a field.
  struct Piece {
    std::size_t field = 0;
    std::size_t plain_offset = 0;  ///< Where they would be without planes.
    std::size_t size = 0;          ///< Zero for a bit field that shares the bytes before it.
  };

  Record record_;
  std::vector<Piece> pieces_;  ///< In the order of the file.
};

}  // namespace tor::bram
