#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace tor {

/// Says how far one pass over the calling worker's file has come, as in "hashing 40%". It does
/// nothing unless there is a progress bar.
void show_progress(std::string_view pass, std::uint64_t done, std::uint64_t total);

struct Workers {
  std::size_t jobs = 1;
  bool progress_bar = false;

  /// Calls `work(index)` once for each of `sizes`, the largest first so that the threads end
  /// together. If any call throws, the one with the lowest index is thrown again here.
  void run(const std::vector<std::uint64_t>& sizes,
           const std::function<void(std::size_t)>& work) const;

  /// The results of `work(item)`, in the items' order. Each item has a `size`.
  template <class Item, class Work>
  auto map(const std::vector<Item>& items, const Work& work) const {
    std::vector<std::uint64_t> sizes;
    sizes.reserve(items.size());
    for (const Item& item : items) sizes.push_back(item.size);
    std::vector<decltype(work(items.front()))> results(items.size());
    run(sizes, [&](std::size_t index) { results[index] = work(items[index]); });
    return results;
  }
};

}  // namespace tor
