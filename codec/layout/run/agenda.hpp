#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "codec/layout/analysis/timing.hpp"
#include "codec/layout/run/slot_store.hpp"

namespace tor::layout {

/// What a walk has put off until the end of some record around it, such as a length of
/// `size(body) + 8` or a piece in a later pool. A task that outlasts an item takes its frame along.
template <class Slot>
class Agenda {
 public:
  using Frame = typename SlotStore<Slot>::Frame;

  struct Task {
    Timing when;
    std::function<void()> run;
    bool uses_slots = true;
    std::vector<Frame> frames;  ///< The innermost first.
  };

  explicit Agenda(SlotStore<Slot>& slots) : slots_(slots) {}

  void add(Task task) { tasks_.push_back(std::move(task)); }
  std::size_t size() const { return tasks_.size(); }

  /// Drops what was added since size() was `first`.
  void drop_from(std::size_t first) { tasks_.resize(first); }

  /// For the end of a record of this depth, which began when size() was `first`.
  void run_due(std::size_t first, std::size_t depth) {
    while (tasks_.size() > first) {
      const auto own = tasks_.begin() + static_cast<std::ptrdiff_t>(first);
      std::size_t rank = none;
      for (auto task = own; task != tasks_.end(); ++task) {
        if (task->when.depth >= depth) rank = std::min(rank, task->when.rank);
      }
      if (rank == none) return;
      const auto waits = [&](const Task& task) {
        return task.when.depth < depth || task.when.rank != rank;
      };
      const auto due =
          tasks_.size() == first + 1 ? own : std::stable_partition(own, tasks_.end(), waits);
      const std::vector<Task> taken(std::make_move_iterator(due),
                                    std::make_move_iterator(tasks_.end()));
      tasks_.erase(due, tasks_.end());
      for (const Task& task : taken) {
        const std::size_t before = tasks_.size();
        slots_.within(task.frames, task.run);
        for (const Frame frame : task.frames) pass_frame(before, [&] { return frame; });
      }
    }
  }

  /// For the end of an item: gives what `frame()` returns to the tasks that outlast it.
  template <class MakeFrame>
  void pass_frame(std::size_t first, const MakeFrame& frame) {
    std::optional<Frame> made;
    for (Task& task : std::span(tasks_).subspan(first)) {
      if (!task.uses_slots) continue;
      if (!made) made = frame();
      task.frames.push_back(*made);
    }
  }

 private:
  SlotStore<Slot>& slots_;
  std::vector<Task> tasks_;
};

}  // namespace tor::layout
