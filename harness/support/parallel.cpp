#include "harness/support/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

namespace tor {
namespace {

class ProgressBar {
 public:
  explicit ProgressBar(const std::vector<std::uint64_t>& sizes)
      : files_(sizes.size()), total_(std::reduce(sizes.begin(), sizes.end(), sizes.size())) {}
  ~ProgressBar() {
    if (drawn_)
      std::fputs(("\r" + std::string(width + 30 + pass_width, ' ') + "\r").c_str(), stderr);
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void advance(std::uint64_t size) {
    const std::scoped_lock lock(mutex_);
    done_ += size + 1;
    ++files_done_;
    draw({});
  }

  /// Only for work that has gone on long enough for someone to wonder.
  void show_pass(std::string_view pass, std::uint64_t done, std::uint64_t total) {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() - drawn_at_ < 2 * between_draws) return;
    draw(fmt::format(", {} {}%", pass, done * 100 / std::max<std::uint64_t>(total, 1)));
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t width = 30;
  static constexpr std::size_t pass_width = 18;
  static constexpr std::chrono::milliseconds between_draws{100};

  void draw(std::string_view pass) {
    const auto now = Clock::now();
    if (drawn_ && now - drawn_at_ < between_draws) return;
    drawn_ = true;
    drawn_at_ = now;
    fmt::print(stderr, "\r[{:<{}}] {}/{} files{:<{}}", std::string(width * done_ / total_, '#'),
               width, files_done_, files_, pass, std::exchange(last_pass_width_, pass.size()));
  }

  std::mutex mutex_;
  std::size_t files_;
  std::uint64_t total_;
  std::size_t files_done_ = 0;
  std::uint64_t done_ = 0;
  bool drawn_ = false;
  std::size_t last_pass_width_ = 0;
  Clock::time_point drawn_at_ = Clock::now();
};

thread_local ProgressBar* bar_of_worker = nullptr;

}  // namespace

void show_progress(std::string_view pass, std::uint64_t done, std::uint64_t total) {
  if (bar_of_worker != nullptr) bar_of_worker->show_pass(pass, done, total);
}

void Workers::run(const std::vector<std::uint64_t>& sizes,
                  const std::function<void(std::size_t)>& work) const {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return sizes[index]; });

  ProgressBar bar(sizes);
  std::vector<std::exception_ptr> errors(sizes.size());
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    ProgressBar* const outer = std::exchange(bar_of_worker, progress_bar ? &bar : bar_of_worker);
    for (std::size_t turn = next++; turn < order.size(); turn = next++) {
      try {
        work(order[turn]);
      } catch (...) {
        errors[order[turn]] = std::current_exception();
      }
      if (progress_bar) bar.advance(sizes[order[turn]]);
    }
    bar_of_worker = outer;
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t started = 1; started < std::min(jobs, order.size()); ++started) {
      try {
        threads.emplace_back(take_work);
      } catch (const std::system_error&) {
        break;  // The threads that did start share the work.
      }
    }
    take_work();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace tor
