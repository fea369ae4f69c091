#pragma once

// The path at which this header was released.
#include "codec/pages/location.hpp"  // IWYU pragma: export
