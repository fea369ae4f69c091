#pragma once

#include <string>

#include "harness/store/golden/record.hpp"

/// Version 1 hashed rows in another way, and a hash cannot be converted without its rows. So it is
/// marked, and stays so in a version 2 set until its entry is accepted again.
namespace tor::version_1 {

/// A version 1 hash as version 2 holds it. Empty stays empty.
std::string marked_hash(const std::string& hash);

bool is_marked(std::string_view hash);

/// `stored`, where each marked hash that proves to be that of `content` has become today's. The
/// result can be compared with `of_content`, which is RowsHashes::of(content).
RowsHashes comparable_hashes(const RowsHashes& stored, const Content& content,
                             const RowsHashes& of_content);

}  // namespace tor::version_1
