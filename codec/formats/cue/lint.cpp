#include <fmt/format.h>

#include "codec/base/encoding.hpp"
#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/formats/cue/cue.hpp"

namespace tor::cue {
namespace {

class SheetChecker {
 public:
  SheetChecker(const Table& lines, const Surroundings& around,
               const std::map<std::string, std::uint64_t>& sector_sizes)
      : lines_(lines), files_(around.files), sector_sizes_(sector_sizes), findings_(around) {}

  std::vector<Finding> run() {
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      const std::string command = lower(lines_.text(lines_[row][column::command]));
      if (command == "file") check_file(row);
      if (lines_[row].is_null(column::number)) continue;
      if (command == "track") check_track(lines_[row]);
      if (command == "index" && !lines_[row].is_null(column::frames)) check_index(lines_[row]);
    }
    end_track();
    return findings_.finish();
  }

 private:
  void report(Rule broken, const std::string& message) {
    findings_.warn(
        broken, [&] { return fmt::format("track {}", track_.value_or(0)); },
        [&] { return message; });
  }

  void check_file(std::size_t row) {
    file_size_.reset();
    frame_ = 0;
    offset_ = 0;
    indexed_size_.reset();
    if (!files_.visible()) return;
    const std::string_view name = lines_.text(lines_[row][column::text]);
    const auto size = files_.size_of(name);
    const auto place = [&] { return "file " + lines_.show(row, column::text); };
    if (!size && !is_utf8(name)) {
      findings_.warn("cue.code_page", place, [] {
        return "its name is in a legacy code page, which the sheet does not state, so the file "
               "cannot be looked for; save the sheet as UTF-8";
      });
    } else if (!size) {
      findings_.breaks_game("cue.missing_file", place, [] {
        return "there is no such file beside the sheet, in any letter case";
      });
    }
    // Other types have headers or are compressed, so their sizes say nothing.
    if (equal_any_case(lines_.text(lines_[row][column::mode]), "binary")) file_size_ = size;
  }

  void end_track() {
    if (track_ && !started_) report("cue.no_start", "it has no INDEX 01");
  }

  void check_track(ConstRow line) {
    end_track();
    const std::optional<Cell> previous = std::exchange(track_, line[column::number]);
    started_ = false;
    if (previous && *track_ != *previous + 1) {
      report("cue.track_number", fmt::format("it follows track {}", *previous));
    }
    const auto mode = sector_sizes_.find(lower(lines_.text(line[column::mode])));
    if (mode != sector_sizes_.end()) {
      sector_size_ = mode->second;
    } else {
      report("cue.mode", "its mode is not one that the page lists");
      file_size_.reset();
    }
  }

  void check_index(ConstRow line) {
    started_ = started_ || line[column::number] == 1;
    const Cell frame =
        (line[column::minutes] * 60 + line[column::seconds]) * 75 + line[column::frames];
    if (frame < frame_) {
      report("cue.index_order",
             fmt::format("INDEX {:02} lies before the index above it", line[column::number]));
      return;
    }
    // The sectors up to this index have the size of the track that the last index was in.
    offset_ += (frame - frame_) * indexed_size_.value_or(sector_size_);
    frame_ = frame;
    indexed_size_ = sector_size_;
    if (file_size_ && offset_ >= *file_size_) {
      report("cue.past_end",
             fmt::format("INDEX {:02} is at byte {}, but its file has {}", line[column::number],
                         offset_, counted(*file_size_, "byte")));
    }
  }

  const Table& lines_;
  const Neighbours& files_;
  const std::map<std::string, std::uint64_t>& sector_sizes_;
  Findings findings_;
  std::optional<std::uint64_t> file_size_;
  std::optional<Cell> track_;
  bool started_ = false;
  std::uint64_t sector_size_ = 0;

  // The last index of this file.
  Cell frame_ = 0;
  std::uint64_t offset_ = 0;
  std::optional<std::uint64_t> indexed_size_;
};

}  // namespace

std::vector<Finding> Cue::lint(const Surroundings& around) const {
  return SheetChecker(*around.node.content.find(lines_.name), around, sector_sizes_).run();
}

}  // namespace tor::cue
