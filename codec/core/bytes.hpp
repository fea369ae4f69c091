#pragma once

// The path at which this header was released.
#include "codec/base/bytes.hpp"  // IWYU pragma: export
