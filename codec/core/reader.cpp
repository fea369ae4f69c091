#include "codec/core/reader.hpp"

#include "codec/base/text.hpp"

namespace tor {

void Reader::seek(std::uint64_t offset) {
  require(offset <= bytes_.size(), truncated_, "expected an offset of at most {}, found {}",
          bytes_.size(), offset);
  offset_ = offset;
  if (progress_ == nullptr) return;
  // However far a jump goes, only the memory around its end is touched.
  constexpr std::size_t longest_step = 2 << 20;
  constexpr std::size_t between_calls = 8 * longest_step;
  const auto [from, to] = std::minmax({std::exchange(last_sought_, offset_), offset_});
  travelled_ += std::min(to - from, longest_step);
  if (travelled_ < between_calls) return;
  travelled_ = 0;
  (*progress_)(offset_, bytes_.size());
}

void Reader::expect(std::string_view field, std::string_view constant, Rule rule) {
  const ByteSpan found = rest().first(std::min(remaining(), constant.size()));
  if (!constant.starts_with(as_text(found))) {
    refuse(offset_, field, rule,
           fmt::format("expected {}, found {}", show_bytes(as_bytes(constant)), show_bytes(found)));
  }
  bytes(field, constant.size(), Use::derived);
}

void Reader::need(std::string_view field, std::uint64_t count, std::uint64_t each) const {
  if (each == 0 || count <= remaining() / each) return;
  refuse(offset_, field, truncated_,
         fmt::format(
             "expected {}{}, found {} before the end", counted(count, each == 1 ? "byte" : "item"),
             each == 1 ? "" : fmt::format(" of {} bytes", each), counted(remaining(), "byte")));
}

void Reader::refuse(std::uint64_t offset, std::string_view field, Rule rule, std::string message) {
  throw Refusal{std::string(rule), offset, std::string(field), std::move(message)};
}

void Reader::replayed(std::size_t size) {
  tally_.derived -= size;
  tally_.carried += size;
  if (open_) open_->use = Use::carried;
}

void Reader::extend_carried(std::size_t size) {
  if (carried_.empty()) carried_.emplace_back();
  if (carried_.back().offset + carried_.back().size != field_offset_ ||
      carried_.back().field != field_) {
    if (carried_.back().size >= CarriedSpan::large) carried_.emplace_back();
    carried_.back() = {std::string(field_), field_offset_};
  }
  carried_.back().size += size;
}

std::vector<CarriedSpan> Reader::take_large_carried() {
  if (!carried_.empty() && carried_.back().size < CarriedSpan::large) carried_.pop_back();
  carried_.shrink_to_fit();
  return std::exchange(carried_, {});
}

void Reader::share_last_range(std::string_view field) {
  if (!open_) return;
  Range shared = *open_;
  shared.field = field;
  open_range(std::move(shared));
}

void Reader::mark(std::string_view heading, std::string_view claim) {
  if (ranges_ == nullptr) return;
  open_range({offset_, 0, Use::derived, std::string(claim), std::nullopt, heading, claim});
  close_range();
}

void Reader::mark(const PageRow& row) {
  if (ranges_ == nullptr) return;
  open_range({.offset = offset_, .use = Use::derived, .page_row = &row});
  close_range();
}

void Reader::held_in(const Schema& schema, std::size_t row, std::size_t column) {
  if (Range* range = last_range()) {
    range->schema = &schema;
    range->row = row;
    range->column = column;
  }
}

void Reader::allow_rereading() {
  itemised_ = true;
  read_.assign(bytes_.size(), false);
  std::fill_n(read_.begin(), offset_, true);
}

void Reader::open_range(Range range) {
  close_range();
  open_ = std::move(range);
}

void Reader::close_range() {
  if (open_ && (keep_ == nullptr || (*keep_)(*open_))) ranges_->add(*open_);
  open_.reset();
}

void Reader::rewind() {
  offset_ = 0;
  tally_ = {};
  read_.clear();
  carried_.clear();
  open_.reset();
  itemised_ = ranges_ != nullptr;
  if (ranges_ != nullptr) ranges_->clear();
}

void Reader::itemise(std::size_t size, Use use, std::optional<Cell> value) {
  std::size_t fresh = size;
  if (!read_.empty()) {
    const auto first = read_.begin() + static_cast<std::ptrdiff_t>(field_offset_);
    fresh = std::count(first, first + static_cast<std::ptrdiff_t>(size), false);
    std::fill_n(first, size, true);
  }
  tally_[use] += fresh;
  close_range();
  if (ranges_ == nullptr || size == 0) return;
  // Made in place, as this runs for every field of a report.
  struct Maker {
    operator Range() const {
      return {in.field_offset_, size, use, std::string(in.field_), value, in.heading_};
    }
    const Reader& in;
    std::size_t size;
    Use use;
    std::optional<Cell> value;
  };
  open_.emplace(Maker{*this, size, use, value});
}

}  // namespace tor
