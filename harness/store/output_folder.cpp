#include "harness/store/output_folder.hpp"

#include "codec/core/member_path.hpp"
#include "harness/store/export_folder.hpp"
#include "harness/store/guards.hpp"
#include "harness/support/commit.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

constexpr std::int64_t output_record_version = 1;

}  // namespace

OutputFolder::OutputFolder(const fs::path& folder) : shown_(folder), staged_(folder) {
  read_record();
  after_ = before_;
}

void OutputFolder::read_record() {
  const fs::path path = shown_ / output_record_name;
  if (!exists(link_status(path))) return;
  try {
    const Json record = Json::parse(as_text(read_inside(target(), output_record_name)));
    record.require_version(output_record_version);
    if (record["folder"].string() != location_of(target())) return;
    for (const Json& file : record["files"].array()) {
      before_[file["path"].plain_path()] = {file["sha256"].string(),
                                            file["replaced_other"].boolean()};
    }
  } catch (const Json::Error& error) {
    throw Failure("{}; if you remove it, no file there counts as written by tor",
                  error.in(path_text(path)));
  }
}

void OutputFolder::write(const std::string& name, const std::string& sha256,
                         const Pieces& content) {
  staged_.write(name, content);
  const std::string present = fingerprint(target() / name);
  const auto recorded = before_.find(name);
  const bool ours = recorded != before_.end() && recorded->second.sha256 == present;
  const bool foreign = !ours && !present.empty();
  // A file that happens to be right already is left alone, and does not become tor's: it may be
  // the only copy of the stock file.
  if (foreign && present == sha256) return;
  const std::scoped_lock lock(mutex_);
  if (foreign && !is_directory(link_status(target() / name))) foreign_.insert(name);
  after_[name] = {sha256, foreign || (ours && recorded->second.replaced_other)};
}

bool OutputFolder::withdraw(const std::string& name, const std::string& stock_sha256) {
  const std::string present = fingerprint(target() / name);
  if (present.empty() || present == stock_sha256) return true;
  const auto recorded = before_.find(name);
  if (recorded == before_.end() || recorded->second.sha256 != present ||
      recorded->second.replaced_other) {
    return false;
  }
  staged_.drop(name);
  const std::scoped_lock lock(mutex_);
  after_.erase(name);
  removed_.insert(name);
  return true;
}

std::vector<Problem> OutputFolder::guards() const {
  std::vector<Problem> raised;
  raised.reserve(foreign_.size());
  for (const std::string& name : foreign_) {
    raised.push_back(guard::foreign_file.raise(
        name,
        fmt::format("{} {}, and would be lost; choose another --out", path_text(shown_ / name),
                    before_.contains(name) ? "has changed since tor wrote it"
                                           : "is not a file that tor wrote there")));
  }
  return raised;
}

void OutputFolder::commit() {
  Json::Array files;
  files.reserve(after_.size());
  for (const auto& [name, file] : after_) {
    files.emplace_back(Json::Object{{"path", Json::exact_text(name)},
                                    {"sha256", file.sha256},
                                    {"replaced_other", file.replaced_other}});
  }
  const std::string name(output_record_name);
  if (!files.empty()) {
    const Json record = Json::Object{{"format_version", output_record_version},
                                     {"folder", location_of(target())},
                                     {"files", std::move(files)}};
    staged_.write(name, as_bytes(record.dump(2) + '\n'));
  } else if (!before_.empty()) {
    staged_.drop(name);
  }
  staged_.commit();
}

}  // namespace tor
