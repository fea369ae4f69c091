#pragma once

// The path at which this header was released.
#include "codec/pages/evidence.hpp"  // IWYU pragma: export
