#pragma once

// The path at which this header was released.
#include "codec/layout/record.hpp"  // IWYU pragma: export
