#pragma once

#include <functional>

#include "harness/support/os/files.hpp"

/// Files as memory. Errors are thrown as Failure.
namespace tor::os {

struct ScratchFile {
  ByteSpan mapped;
  std::function<void(ByteSpan)> append;  ///< Fills it from the start. It holds the file open.
};

/// A new file of this size in the folder for temporary files. It has no name, and goes once it is
/// closed and unmapped, or with the process.
ScratchFile map_scratch_file(std::size_t size);

void unmap(ByteSpan mapped);

/// Takes its pages out of this process's memory. They come back, unchanged, when next touched.
void release_pages(ByteSpan mapped);

/// Has `report` called with the address if a mapped page cannot be read, as when its file was cut
/// short. If that returns, the process crashes.
void on_mapping_fault(void (*report)(const void* address));

}  // namespace tor::os
