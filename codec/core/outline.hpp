#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codec/base/bytes.hpp"
#include "codec/core/range.hpp"

namespace tor {

struct PageTable;

/// Every field of an entry as its page read it, in a tree: the derived, computed and viewed fields
/// too. A page's format records it on request. After a refusal it holds all that was read.
struct Outline {
  static constexpr std::uint32_t no_item = UINT32_MAX;

  enum class Form : std::uint8_t {
    record,   ///< Its children are its fields.
    array,    ///< Its children are its items, whose names mean nothing, or else see `bytes`.
    wrapper,  ///< A variant or a substream. Its first child, if it has one, is its value.
    value,    ///< A number, text or raw bytes.
    entry,    ///< A nested entry. `cell` is its place among the children of the node.
    absent,   ///< Its condition does not hold, or its type is `nothing`.
    filler,   ///< Padding, slack or a pool, which has no value.
  };

  /// What all the items that one row of a page gives have in common. It lives in the registry.
  struct Field {
    std::string name;
    std::string type;  ///< As the page writes it.
    const PageTable* table = nullptr;
    const PageRow* row = nullptr;
    Column column;       ///< How a value is shown.
    std::size_t id = 0;  ///< The engine's own number for it.

    /// Of an array of plain numbers. `column` is then theirs.
    BlockType block_type;
  };

  struct Item {
    const Field* field = nullptr;
    Form form = Form::absent;
    Use use = Use::typed;       ///< Of a value or a filler.
    bool is_view = false;       ///< It is computed, or another field owns its bytes.
    bool is_whole = false;      ///< False if a refusal came before its end. A value then has none.
    std::uint8_t bit = 0;       ///< Of a `b5`: how many bits of its first byte come before it.
    std::uint32_t payload = 0;  ///< Whose bytes `offset` counts in.
    std::uint32_t parent = no_item;
    std::uint32_t first_child = no_item;
    std::uint32_t next_sibling = no_item;

    /// A child that is placed `at` an offset need not lie inside its parent.
    std::size_t offset = 0;
    std::size_t size = 0;

    Cell cell = 0;  ///< Of a number.
    ByteSpan
        bytes;  ///< Of text or raw bytes, or of a long array of numbers, which has no children.
  };

  /// The bytes that fields lie in: first the entry's own, and then what each transform gave.
  struct Payload {
    ByteSpan bytes;
    std::uint32_t item = no_item;  ///< The wrapper that it lies behind.
  };

  std::vector<Item> items;  ///< The root is the first. Empty if the format has no outline.
  std::vector<Payload> payloads;
  bool is_cut = false;  ///< DecodeOptions::outline_items stopped it short.
};

}  // namespace tor
