#include "harness/support/mapped_files.hpp"

#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "harness/support/failure.hpp"
#include "harness/support/log.hpp"
#include "harness/support/os/mapping.hpp"

namespace tor {
namespace {

struct Mapping {
  ByteSpan bytes;
  fs::path path;  ///< Empty for a scratch file.
  fs::file_time_type written;

  bool has_changed() const {
    std::error_code error;
    return !path.empty() && (fs::last_write_time(path, error) != written ||
                             os::size_of(path, error) != bytes.size());
  }
};

class Mappings {
 public:
  /// It is never destroyed, and its thread is never joined: on Windows, waiting for a thread while
  /// the program exits can hang.
  static Mappings& all() {
    static auto* const mappings = new Mappings;
    return *mappings;
  }

  /// The file is unmapped when the result and its copies are gone.
  std::shared_ptr<const void> add(Mapping mapping) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(handles_faults_, true))
      os::on_mapping_fault([](const void* address) { all().stop_at(address); });
    if (!is_releasing_) std::thread([this] { keep_releasing(); }).detach();
    is_releasing_ = true;
    const auto place = open_.insert(open_.end(), std::move(mapping));
    return {place->bytes.data(), [this, place](const void*) { remove(place); }};
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    for (const Mapping& mapping : open_) os::release_pages(mapping.bytes);
  }

  void require_unchanged() {
    const std::scoped_lock lock(mutex_);
    if (const auto open = std::ranges::find_if(open_, &Mapping::has_changed); open != open_.end())
      changed_ = open->path;
    if (changed_.empty()) return;
    throw Failure("{}: the file changed while it was being read",
                  path_text(std::exchange(changed_, {})));
  }

 private:
  void remove(std::list<Mapping>::iterator place) {
    const std::scoped_lock lock(mutex_);
    if (place->has_changed()) changed_ = place->path;
    os::unmap(place->bytes);
    open_.erase(place);
  }

  /// For as long as anything is mapped.
  void keep_releasing() {
    // In this time the fastest pass over memory covers about 30 MB.
    constexpr std::chrono::milliseconds pause(2);
    for (bool goes_on = true; goes_on;) {
      release();
      std::this_thread::sleep_for(pause);
      const std::scoped_lock lock(mutex_);
      is_releasing_ = !open_.empty();
      goes_on = is_releasing_;
    }
  }

  /// The code that touched the page cannot go on. Output folders are safe from a sudden end.
  void stop_at(const void* address) {
    const std::scoped_lock lock(mutex_);
    for (const Mapping& mapping : open_) {
      const std::less<const void*> before;
      if (before(address, mapping.bytes.data()) || before(&mapping.bytes.back(), address)) continue;
      log::error(fmt::format("{}: the file shrank, or its disk failed, while it was being read",
                             mapping.path.empty() ? "a scratch file" : path_text(mapping.path)));
      std::_Exit(2);
    }
  }

  std::mutex mutex_;
  std::list<Mapping> open_;
  fs::path changed_;
  bool handles_faults_ = false;
  bool is_releasing_ = false;
};

}  // namespace

SharedBytes map_file(const os::InputFile& file) {
  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(file.path(), gone);
  const ByteSpan bytes = file.map();
  return {bytes, Mappings::all().add({bytes, file.path(), written})};
}

SharedBytes spill_to_scratch(const RopeView& bytes) {
  // Many small payloads share a file, as a process may have only so many mappings.
  constexpr std::size_t least_file = 2 * most_in_memory;
  struct Scratch {
    std::function<void(ByteSpan)> append;
    ByteSpan unused;
    std::shared_ptr<const void> mapping;
  };
  thread_local std::weak_ptr<Scratch> current;
  std::shared_ptr<Scratch> file = std::exchange(current, {}).lock();
  if (!file || bytes.size() > file->unused.size()) {
    if (file) file->append = nullptr;
    const auto [mapped, append] = os::map_scratch_file(std::max(bytes.size(), least_file));
    file = std::make_shared<Scratch>(Scratch{append, mapped, Mappings::all().add({mapped})});
  }
  bytes.for_each(file->append);
  // Only now, as a write that failed leaves the file's position unknown.
  current = file;
  return {std::exchange(file->unused, file->unused.subspan(bytes.size())).first(bytes.size()),
          file};
}

void release_mapped_pages() {
  Mappings::all().release();
}

void require_mapped_files_unchanged() {
  Mappings::all().require_unchanged();
}

}  // namespace tor
