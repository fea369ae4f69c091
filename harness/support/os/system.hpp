#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// This process, and the machine that it runs on.
namespace tor::os {

/// Call first in main(). Makes the standard streams carry bytes as they are, and a failed write an
/// error.
void prepare_process();

/// The words after the program's name. On Windows, as UTF-8.
std::vector<std::string> arguments(int count, char** words);

enum class Stream { output, errors };
bool is_terminal(Stream stream);

long process_id();
bool process_is_running(long id);

/// "AMD EPYC, 2 cores, Linux 6.1.0 x86_64"
std::string describe_machine();

/// The most bytes that this process has had in memory.
std::uint64_t peak_memory();

}  // namespace tor::os
