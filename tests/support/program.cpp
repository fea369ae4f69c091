#include "tests/support/program.hpp"

#include <sys/wait.h>

#include <fstream>

#include "codec/core/member_path.hpp"

namespace tor::test {

Json Ran::json() const {
  try {
    return Json::parse(out);
  } catch (const Json::Error& error) {
    throw std::runtime_error(error.message + '\n' + out + err);
  }
}

std::vector<std::string> Ran::problems(std::string_view key) const {
  const Json result = json();
  std::vector<std::string> values;
  for (const Json& problem : result["problems"].array()) {
    const Json* value = problem.find(key);
    if (value != nullptr)
      values.push_back(value->dump().starts_with('"') ? value->string() : value->dump());
  }
  return values;
}

std::ostream& operator<<(std::ostream& stream, const Ran& ran) {
  return stream << "exit " << ran.code << '\n' << ran.out << ran.err;
}

std::string quoted_path(const fs::path& path) {
  std::string text = "'";
  for (const char letter : path.string()) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

ProgramTest::ProgramTest() {
  std::string pattern = (fs::temp_directory_path() / "tor-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no temporary folder");
  dir = resolved(pattern) / "work";
  for (const auto& [name, bytes] : fixtures::all().files) {
    if (name.starts_with("Data/")) write(name, bytes);
  }
}

ProgramTest::~ProgramTest() {
  std::error_code ignored;
  remove_all(dir.parent_path(), ignored);
}

Ran ProgramTest::sh(const std::string& command) const {
  // A sanitizer's report must not pass for the exit code of a refusal.
  const std::string script =
      "cd " + quoted_path(dir) + " && export PATH=" + quoted_path(binary_dir) +
      ":\"$PATH\" ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0 UBSAN_OPTIONS=exitcode=99 && "
      "unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY SOURCE_DATE_EPOCH && { " +
      command + "\n} </dev/null >../out 2>../err";
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"),
          read("../err")};
}

Ran ProgramTest::tor_ok(const std::string& arguments) const {
  Ran ran = tor(arguments);
  EXPECT_EQ(ran.code, 0) << "tor " << arguments << '\n' << ran;
  return ran;
}

std::string ProgramTest::read(const fs::path& path) const {
  return std::string(as_text(read_file(dir / path)));
}

void ProgramTest::write(const fs::path& path, const std::string& bytes) const {
  create_directories((dir / path).parent_path());
  std::ofstream file(dir / path, std::ios::binary);
  if (!(file << bytes).flush()) throw std::runtime_error("cannot write " + path.string());
}

void ProgramTest::edit(const fs::path& path, const std::string& from, const std::string& to) const {
  std::string text = read(path);
  const std::size_t at = text.find(from);
  if (at == text.npos) throw std::runtime_error(path.string() + " does not hold " + from);
  write(path, text.replace(at, from.size(), to));
}

void ProgramTest::add_fixture(const std::string& name) const {
  write(name, fixtures::all().files.at(name));
}

std::map<std::string, std::string> ProgramTest::snapshot(const fs::path& folder) const {
  std::map<std::string, std::string> files;
  if (!has(folder)) return files;
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(dir / folder)) {
    if (item.is_regular_file() && item.path().filename() != output_record_name)
      files[item.path().lexically_relative(dir / folder)] = read(item);
  }
  return files;
}

}  // namespace tor::test
