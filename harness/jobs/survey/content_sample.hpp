#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace tor::survey {

/// Keeps the items whose content has the lowest hashes. That is a fair sample of the distinct ones,
/// and the same in whatever order threads offer them.
template <class Item>
class ContentSample {
 public:
  explicit ContentSample(std::size_t most) : most_(most) {}

  /// Calls `make` only if the item is kept, for now.
  template <class Make>
  void offer(std::uint64_t hash, const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (items_.contains(hash)) return;
    if (items_.size() == most_) {
      is_whole_ = false;
      if (hash > items_.rbegin()->first) return;
      items_.erase(std::prev(items_.end()));
    }
    items_.emplace(hash, make());
  }

  const std::map<std::uint64_t, Item>& by_hash() const { return items_; }

  /// Whether it has every distinct item that was offered.
  bool is_whole() const { return is_whole_; }

 private:
  std::size_t most_;
  std::map<std::uint64_t, Item> items_;
  bool is_whole_ = true;
  std::mutex mutex_;
};

}  // namespace tor::survey
