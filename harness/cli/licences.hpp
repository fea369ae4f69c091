#pragma once

namespace tor::cli {

/// The text of the file that the CMake variable TOR_LICENCES names.
extern const char licences[];

}  // namespace tor::cli
