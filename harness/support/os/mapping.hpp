#pragma once

#include <span>

#include "harness/support/os/files.hpp"

/// Files as memory. Errors are thrown as Failure.
namespace tor::os {

/// A new file of this size in the folder for temporary files, to read and write. Its room on the
/// disk is taken at once. It has no name, and goes with unmap() or with the process.
std::span<std::uint8_t> map_scratch_file(std::size_t size);

void unmap(ByteSpan mapped);

/// Takes its pages out of this process's memory. They come back, unchanged, when next touched.
void release_pages(ByteSpan mapped);

/// Has `report` called with the address if a mapped page cannot be read, as when its file was cut
/// short. If that returns, the process crashes.
void on_mapping_fault(void (*report)(const void* address));

}  // namespace tor::os
