#pragma once

#include <array>

#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

/// What the page says of the disc. No directory of the data is known, so all of it is fixed.
namespace tor::theron {

inline constexpr std::size_t sector_size = 2048;
inline constexpr std::size_t category_count = 16;
inline constexpr std::size_t longest_side = 32;
inline constexpr std::size_t most_records = 1024;  ///< A reference has ten bits for the record.
inline constexpr std::size_t item_gap_size = 6;

/// Where one dungeon lies in one edition, from INDEX 01. The offsets ascend.
struct Dungeon {
  std::string name;
  std::size_t maps = 0;
  std::size_t split = 0;  ///< The first category in part 2.
  std::size_t items = 0;
  std::size_t name_bytes = 0;
  std::size_t text_words = 0;  ///< Zero where the text is not understood.

  std::size_t item_types = 0;
  std::size_t header = 0;
  std::size_t tiles = 0;
  std::size_t refs = 0;
  std::size_t part_1 = 0;
  std::size_t part_2 = 0;
  std::size_t text = 0;  ///< Part 2 must end by here.

  const PageRow* group_row = nullptr;
  const PageRow* offsets_row = nullptr;
};

/// A file whose hash is published.
struct Image {
  std::string identity;
  std::string edition;
  std::uint64_t size = 0;
  std::size_t pregap = 0;  ///< Sectors before INDEX 01.
  std::string md5;
  const PageRow* row = nullptr;
};

struct Category {
  const PageRow* row = nullptr;
  std::string name;
  std::optional<Record> record;         ///< Nothing if it has only a count.
  std::optional<std::size_t> contents;  ///< The offset of a second reference, to what it holds.
};

/// Fields of the map header that are stored together, once for each map in turn.
struct MapArray {
  std::size_t first_field = 0;
  std::size_t end_field = 0;
  bool follows_counts = false;  ///< The record counts lie just before it.
};

struct Layout {
  /// Throws PageError.
  explicit Layout(const Spec& spec);

  std::vector<Image> images;
  std::map<std::string, std::vector<Dungeon>, std::less<>> editions;
  std::array<Category, category_count> categories;
  Record map_header;  ///< Starts with the width and the height.
  std::vector<MapArray> map_arrays;
  Record tile;  ///< Ends with the flag for a thing list, and the family.
  Record ground_ref;
  std::map<Cell, char> family_symbols;
  std::vector<const PageRow*> family_rows;
  std::shared_ptr<Names> dungeon_names = std::make_shared<Names>();
  std::shared_ptr<Names> family_names = std::make_shared<Names>();
};

std::vector<TableKind> table_kinds();

}  // namespace tor::theron
