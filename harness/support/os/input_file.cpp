#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"

namespace tor::os {

void InputFile::read(std::span<std::uint8_t> into) {
  read_at(position_, into);
  position_ += into.size();
  std::uint8_t beyond = 0;
  if (position_ == size_ && read_some(size_, {&beyond, 1}) > 0) {
    throw Failure("{}: the file grew while it was being read", path_text(path_));
  }
}

void InputFile::read_at(std::uint64_t offset, std::span<std::uint8_t> into) const {
  for (std::size_t done = 0; done < into.size();) {
    const std::size_t count = read_some(offset + done, into.subspan(done));
    if (count == 0) throw Failure("{}: the file shrank while it was being read", path_text(path_));
    done += count;
  }
}

}  // namespace tor::os
