#pragma once

#include "harness/support/files.hpp"

/// Files compared by what they are. Many spellings can name one file: through links, or on a disk
/// that ignores letter case or Unicode form.
namespace tor {

/// False if either is absent.
bool is_same_file(const fs::path& a, const fs::path& b);

/// Whether `path`, which need not exist, is `folder` or lies below it.
bool lies_in(const fs::path& path, const fs::path& folder);

/// resolved(), with each name spelt as its folder lists it.
fs::path spelling_on_disk(const fs::path& path);

}  // namespace tor
