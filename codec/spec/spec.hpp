#pragma once

// The path at which this header was released.
#include "codec/pages/spec.hpp"  // IWYU pragma: export
