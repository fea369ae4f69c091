#pragma once

// The path at which this header was released.
#include "codec/base/text.hpp"  // IWYU pragma: export
