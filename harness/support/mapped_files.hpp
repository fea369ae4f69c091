#pragma once

#include "codec/base/shared_bytes.hpp"
#include "harness/support/os/files.hpp"

/// Bytes that are too many for memory, as spans that lie in files. A thread keeps giving their
/// pages back to the system, so code that runs through them needs no care.
namespace tor {

/// All of a file, which must not be empty. Throws Failure.
SharedBytes map_file(const os::InputFile& file);

/// A Spill into scratch files. Throws Failure.
SharedBytes spill_to_scratch(const RopeView& bytes);

/// Gives the pages back now. A loop that touches a little of each of many members can outrun the
/// thread, as the system brings in up to 2 MiB for each touch.
void release_mapped_pages();

/// Throws Failure if another program has written to a file since it was mapped. Such a write shows
/// through, so no result can be trusted before this has passed.
void require_mapped_files_unchanged();

}  // namespace tor
