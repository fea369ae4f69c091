#pragma once

#include "harness/support/files.hpp"
#include "harness/support/json.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {

inline const fs::path source_dir = TOR_SOURCE_DIR;
inline const fs::path binary_dir = TOR_BINARY_DIR;

/// Independent samples that lie beside the checkout for some developers. Tests that need them skip.
inline const fs::path samples_dir = source_dir.parent_path() / "shared" / "samples";

struct Ran {
  int code = -1;
  std::string out;
  std::string err;

  Json json() const;

  /// The value of `key` in each of the --json problems that has it.
  std::vector<std::string> problems(std::string_view key) const;
};

std::ostream& operator<<(std::ostream& stream, const Ran& ran);

/// For a shell.
std::string quoted_path(const fs::path& path);

/// Runs the real program in a fresh folder, which starts with a copy of fixtures/Data.
class ProgramTest : public ::testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  /// A shell command, in which `tor` is the program under test.
  Ran sh(const std::string& command) const;
  Ran tor(const std::string& arguments) const { return sh("tor " + arguments); }

  /// The same, failing the test unless the exit code is 0.
  Ran tor_ok(const std::string& arguments) const;

  std::string read(const fs::path& path) const;
  void write(const fs::path& path, const std::string& bytes) const;
  bool has(const fs::path& path) const { return exists(dir / path); }

  /// Replaces the first `from` in a file, which must hold it.
  void edit(const fs::path& path, const std::string& from, const std::string& to) const;

  /// Writes the generated fixture of this name at the same path.
  void add_fixture(const std::string& name) const;

  /// Every file below a folder, by relative path, but for the record of what tor wrote there.
  std::map<std::string, std::string> snapshot(const fs::path& folder) const;

  fs::path dir;
};

}  // namespace tor::test
