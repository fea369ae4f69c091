#include "harness/cli/run.hpp"
#include "harness/support/os/system.hpp"

int main(int argc, char** argv) {
  tor::os::prepare_process();
  return tor::cli::run(tor::os::arguments(argc, argv));
}
