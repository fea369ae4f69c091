#include "harness/store/version_1/rows_hashes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "codec/core/writer.hpp"
#include "harness/store/version_1/top_bit_nulls.hpp"
#include "harness/support/hash.hpp"

namespace tor::version_1 {
namespace {

constexpr std::string_view hash_mark = "v1:";

/// Stored sets depend on every byte that this hashes, so it must never change.
class ContentHasher {
 public:
  std::string run(const Content& content, bool with_kept_names) {
    settings_ = content.settings;
    for (const Table& table : stored_tables(content)) add_table(table);
    std::vector<std::string> unordered;
    for (const auto& [name, kept] : content.kept) {
      const std::string_view kind = name_of(name.kind);
      if (with_kept_names) {
        add_sized(as_bytes(fmt::format("{} {} {} {}", kind, name.name, name.index, kept.length)));
        add_sized(kept.bytes);
      } else {
        unordered.push_back(
            fmt::format("{} {} {} {}", kind, name.index, kept.length, sha256(kept.bytes)));
      }
    }
    std::ranges::sort(unordered);
    for (const std::string& kept : unordered) add_sized(as_bytes(kept));
    for (const auto& [name, value] : settings_)
      add_sized(as_bytes(name + '=' + (content.find(value) != nullptr ? "" : value)));
    flush();
    return marked_hash(hasher_.finish());
  }

 private:
  void add_table(const Table& table) {
    out_.u64("rows", table.item_count());
    const std::vector<Column>& columns = table.schema().columns;
    const std::vector<std::size_t> stored = hashed_columns(table.schema());
    for (const std::size_t at : stored) out_.u8("float", is_float(columns[at].type));
    if (table.has_blocks()) {
      // Version 1 had a row for each number.
      return for_each_number(table, [&](std::size_t row, Cell number) {
        add_cell(table, columns[0], table[row].get(0));
        add_cell(table, columns[block_column], number);
        if (out_.size() >= 1 << 16) flush();
      });
    }
    for (std::size_t row = 0, end = table.size(); row < end; ++row) {
      for (const std::size_t at : stored) add_cell(table, columns[at], table[row].get(at));
      if (out_.size() >= 1 << 16) flush();
    }
  }

  void add_cell(const Table& table, const Column& column, std::optional<Cell> cell) {
    if (column.in_heap() && column.role == Role::position) return;
    if (column.in_heap() && cell) return add_sized(table.bytes(*cell));
    store_le(out_.buffer().extend(sizeof(Cell)), sizeof(Cell), cell.value_or(top_bit));
    if (cell == top_bit && column.nullable) settings_.emplace(top_bit_setting, "true");
  }

  void add_sized(ByteSpan bytes) {
    out_.u64("size", bytes.size());
    out_.bytes(bytes);
  }

  void flush() {
    hasher_.add(out_.buffer());
    out_.buffer().truncate(0);
  }

  Settings settings_;
  Hasher hasher_;
  Writer out_;
};

}  // namespace

std::string marked_hash(const std::string& hash) {
  return hash.empty() ? hash : std::string(hash_mark) + hash;
}

bool is_marked(std::string_view hash) {
  return hash.starts_with(hash_mark);
}

RowsHashes comparable_hashes(const RowsHashes& stored, const Content& content,
                             const RowsHashes& of_content) {
  const auto proves_right = [&](const std::string& hash, bool with_kept_names) {
    return is_marked(hash) && hash == ContentHasher().run(content, with_kept_names);
  };
  if (proves_right(stored.whole, true)) return of_content;
  if (proves_right(stored.nameless, false)) return {stored.whole, of_content.nameless};
  return stored;
}

}  // namespace tor::version_1
