#include "harness/cli/run.hpp"
#include "harness/support/os/os.hpp"

int main(int argc, char** argv) {
  tor::os::prepare_process();
  return tor::cli::run({argv + 1, argv + argc});
}
