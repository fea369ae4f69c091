#pragma once

#include <deque>
#include <map>

#include "codec/core/node.hpp"
#include "codec/core/number_block.hpp"

/// `tor show`. docs/show.md describes it.
namespace tor::show {

using PartId = std::uint32_t;
inline constexpr std::uint32_t none = UINT32_MAX;

using Form = Outline::Form;

/// What the bytes of a part are. The first three are those of Use.
enum class Status : std::uint8_t {
  typed,
  derived,
  carried,
  view,    ///< It is computed, or another field owns its bytes.
  packed,  ///< A stream or the like, whose content lies in another region.
  unread,  ///< The reading stopped before it.
};

std::string_view name_of(Status status);

/// An entry, a field, an item of an array, or bytes that belong to no field.
struct Part {
  std::string_view name;       ///< Empty for an item, and for the one thing inside a layer.
  std::uint32_t index = none;  ///< Of an item, or of an entry in a container.
  Form form = Form::filler;
  Status status = Status::typed;
  bool is_whole = true;  ///< False if a refusal came before its end. Its size is then unknown.
  PartId parent = none;
  std::vector<PartId> children;

  std::uint32_t region = none;  ///< What `offset` counts in.
  std::uint32_t inner = none;   ///< Of an entry or a stream: the region of its children.
  std::size_t offset = 0;
  std::size_t size = 0;

  // A page's field has the first two, and a field that C++ reads has the third.
  const Outline::Field* field = nullptr;
  const Outline::Item* item = nullptr;  ///< Of a variant: that of its case.
  std::uint32_t range = none;           ///< Among those of its region's node.

  std::size_t end() const { return offset + size; }
};

/// Bytes whose offsets count from 0: those of an entry, or what a transform gave.
struct Region {
  const Node* node = nullptr;
  PartId owner = none;
  ByteSpan bytes;

  /// The outermost region that holds these same bytes, and where they start in it.
  std::uint32_t buffer = none;
  std::size_t base = 0;

  /// The parts that own its bytes, by offset. Every byte has one; bit fields share theirs.
  std::vector<PartId> leaves;
};

/// The numbers of a long array, which has no item for each. Nothing for anything else.
std::optional<NumberBlock> block_of(const Outline::Item* item);

struct PlacedRefusal {
  PartId entry = none;
  const Refusal* refusal = nullptr;
};

/// An entry and all that is inside it, as one tree. A page's fields come from the node's outline,
/// and those of a C++ format from its ranges. The nodes must outlive it.
class Parts {
 public:
  static constexpr PartId root = 0;

  /// Fields past the first `most` are left out.
  Parts(const Node& top, std::size_t most);

  const Part& operator[](PartId id) const { return parts_[id]; }
  const std::vector<Part>& all() const { return parts_; }
  const std::vector<Region>& regions() const { return regions_; }
  const Region& region_of(PartId id) const { return regions_[parts_[id].region]; }
  ByteSpan bytes_of(PartId id) const;

  /// Whether a limit left out some fields.
  bool is_cut() const { return is_cut_; }

  /// `none` if it was left out.
  PartId entry_of(const Node& node) const;

  /// The parts at which the refusals happened.
  const std::multimap<PartId, PlacedRefusal>& refusals() const { return refusals_; }

  /// As in `chunks[3].type`, from a part around it.
  std::string path(PartId id, PartId from = root) const;

  /// Follows as much of a path as exists, and leaves the rest in `steps`.
  PartId follow(PartId from, std::string_view& steps) const;

  /// Gives a long array a part for one of its numbers, and returns that.
  PartId add_number(PartId array, std::size_t index);

  /// The innermost part that owns a byte of a region, or `none`.
  PartId owner_of(std::uint32_t region, std::size_t offset) const;

  /// Whether `id` is `outer`, or lies below it.
  bool is_within(PartId id, PartId outer) const;

 private:
  /// Of the node whose outline is being added.
  struct Payloads {
    std::map<std::uint32_t, std::uint32_t> regions;          ///< Of those that have been met.
    std::map<const Outline::Item*, std::uint32_t> of_items;  ///< What each stream gave.
  };

  bool has_room();
  PartId add(PartId parent, Part part);
  std::uint32_t region_for(const Node& node, std::uint32_t payload, Payloads& payloads);
  void set_inner(PartId owner, std::uint32_t region);
  void open_entry(PartId id, const Node& node);
  void add_outline(PartId entry, const Node& node);
  void add_ranges(PartId entry, const Node& node);
  void add_inner_entries(PartId entry, const Node& node);
  void add_children(PartId parent, const Node& node, const Outline::Item& item, Payloads& payloads);
  void add_item(PartId parent, const Node& node, const Outline::Item& outer, std::uint32_t index,
                Payloads& payloads);
  void add_end_mark(PartId array);
  void complete(std::uint32_t region);
  PartId place_of(PartId entry, const Node& node, const Refusal& refusal) const;

  std::size_t most_;
  bool is_cut_ = false;
  std::vector<Part> parts_;
  std::deque<Outline::Item> numbers_;  ///< For the parts of add_number().
  std::vector<Region> regions_;
  std::map<const Node*, PartId> entries_;
  std::multimap<PartId, PlacedRefusal> refusals_;
};

}  // namespace tor::show
