#pragma once

#include "codec/core/compression.hpp"

/// The compressed blocks of Tactics Ogre, header and all. docs/formats/ashg.md describes them.
namespace tor::ashg {

/// As walk_stream(). If `plain` is given, it gets what the block makes.
StreamWalk walk(ByteSpan bytes, std::uint64_t most, Bytes* plain = nullptr);

/// If `like` is such a block, the new one keeps its version, its window and its way of counting the
/// packed size.
Bytes compress(ByteSpan payload, ByteSpan like);

}  // namespace tor::ashg
