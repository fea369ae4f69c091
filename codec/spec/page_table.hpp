#pragma once

// The path at which this header was released.
#include "codec/pages/page_table.hpp"  // IWYU pragma: export
