#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/core/outline.hpp"

namespace tor::layout {

/// Builds the Outline as the reader walks. It does nothing unless one is wanted, and nothing more
/// once that has as many items as it may.
class Outliner {
 public:
  explicit Outliner(Decoder& in) : outline_(in.outline()), most_(in.outline_items()) {
    if (most_ > 0) outline_.payloads.push_back({in.all()});
  }

  bool is_on() const { return most_ > 0; }
  std::uint32_t current() const { return current_; }

  /// Adds a child to the current item, and makes that the current one. Returns the one before.
  std::uint32_t open(const Outline::Field& field) {
    const std::uint32_t parent = current_;
    if (reserved_) return std::exchange(current_, *std::exchange(reserved_, std::nullopt));
    outline_.is_cut = outline_.is_cut || outline_.items.size() >= most_;
    if (outline_.is_cut) return std::exchange(current_, Outline::no_item);
    current_ = static_cast<std::uint32_t>(outline_.items.size());
    outline_.items.push_back({.field = &field, .parent = parent});
    last_children_.push_back(Outline::no_item);
    if (parent == Outline::no_item) return parent;
    const std::uint32_t sibling = std::exchange(last_children_[parent], current_);
    (sibling == Outline::no_item ? outline_.items[parent].first_child
                                 : outline_.items[sibling].next_sibling) = current_;
    return parent;
  }

  /// Makes the next open() give this item again, for a field that was put off.
  void reopen(std::uint32_t item) { reserved_ = item; }

  /// Makes another item the current one, and returns the one before.
  std::uint32_t go_to(std::uint32_t item) { return std::exchange(current_, item); }

  /// The current item, or a spare one that nothing reads.
  Outline::Item& item() { return current_ == Outline::no_item ? spare_ : outline_.items[current_]; }

  /// For the plain bytes behind the current item. Returns their number.
  std::uint32_t add_payload(ByteSpan bytes) {
    if (!is_on() || current_ == Outline::no_item) return 0;
    outline_.payloads.push_back({bytes, current_});
    return static_cast<std::uint32_t>(outline_.payloads.size() - 1);
  }

 private:
  Outline& outline_;
  std::size_t most_;
  std::uint32_t current_ = Outline::no_item;
  std::optional<std::uint32_t> reserved_;
  std::vector<std::uint32_t> last_children_;
  Outline::Item spare_;
};

}  // namespace tor::layout
