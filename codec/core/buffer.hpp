#pragma once

// The path at which this header was released.
#include "codec/base/buffer.hpp"  // IWYU pragma: export
