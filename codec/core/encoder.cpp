#include "codec/core/encoder.hpp"

#include <fmt/format.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "codec/core/members.hpp"

namespace tor {
namespace {

/// The kept stream with this index, or else the one before or after it, so that a stream which an
/// edit adds gets the parameters of its neighbours. Empty if there is none.
ByteSpan nearest_stream(const Content& content, std::string_view name, std::uint64_t index) {
  const auto is_stream = [&](auto place) {
    return place->first.kind == KeptKind::stream && place->first.name == name;
  };
  const auto after = content.kept.upper_bound({KeptKind::stream, std::string(name), index});
  if (after != content.kept.begin() && is_stream(std::prev(after)))
    return std::prev(after)->second.bytes;
  return after != content.kept.end() && is_stream(after) ? after->second.bytes : ByteSpan();
}

}  // namespace

const Kept* Encoder::find(KeptKind kind, std::string_view name, std::uint64_t index) const {
  const auto found = content_.kept.find({kind, std::string(name), index});
  return found == content_.kept.end() ? nullptr : &found->second;
}

const Table& Encoder::table(const Schema& schema) const {
  const Table* table = content_.find(schema.name);
  if (table == nullptr) throw RowError{.message = "the table " + schema.name + " is missing"};
  return *table;
}

ByteSpan Encoder::carried(std::string_view name, std::uint64_t index) const {
  const Kept* kept = find(KeptKind::carried, name, index);
  if (kept == nullptr) {
    throw RowError{.message = fmt::format("the carried bytes \"{}\" {} are missing", name, index)};
  }
  return kept->bytes;
}

std::size_t Encoder::fill_in_place(std::string_view name, std::size_t end, std::uint8_t filler,
                                   std::uint64_t index) {
  const ByteSpan kept = carried(name, index);
  const std::uint64_t origin = find(KeptKind::carried, name, index)->offset.value_or(size());
  const std::size_t first = std::clamp<std::uint64_t>(origin, size(), end);
  const std::size_t last = std::clamp<std::uint64_t>(origin + kept.size(), first, end);
  const std::size_t room = end - size();
  buffer().append(first - size(), filler);
  if (last > first) bytes(kept.subspan(first - origin, last - first));
  buffer().append(end - last, filler);
  count({.derived = room - (last - first), .carried = last - first});
  return last - first;
}

const std::vector<EncodedInner>& Encoder::inner(std::size_t expected_count) const {
  if (inner_.size() != expected_count) {
    throw RowError{.message = fmt::format("the rows call for {} inner entries, but there are {}",
                                          expected_count, inner_.size())};
  }
  if (result_.members.size() != inner_.size()) {
    result_.members.resize(inner_.size());
    std::iota(result_.members.begin(), result_.members.end(), 0);
  }
  return inner_;
}

const EncodedInner* Encoder::member(std::optional<std::size_t> number) {
  const auto found = std::ranges::lower_bound(inner_, number, {}, &EncodedInner::index);
  if (found == inner_.end() || found->index != number) return nullptr;
  const auto place = static_cast<std::size_t>(found - inner_.begin());
  asked_for_.resize(inner_.size());
  if (!asked_for_[place] && result_.members.size() < inner_.size())
    result_.members.push_back(place);
  asked_for_[place] = true;
  return &*found;
}

const EncodedInner& Encoder::member(const Table& table, std::size_t row, std::size_t column) {
  const std::optional<std::size_t> number = member_number(table, row, column);
  // The only member of a ZIP has no number in its name, and 0 in its row.
  const bool is_only = number == 0U && !inner_.empty() && !inner_.front().index;
  const EncodedInner* const found = member(is_only ? std::nullopt : number);
  if (found == nullptr) {
    table.reject(row, table.schema().columns[column].name,
                 fmt::format("there is no member {}", number.value_or(row)));
  }
  return *found;
}

void Encoder::restart() {
  static_cast<Writer&>(*this) = {};
  result_ = {};
  written_notes_.clear();
  asked_for_.clear();
}

Rope Encoder::stream(Compression method, ByteSpan payload, std::uint64_t index,
                     std::string_view name) {
  ByteSpan slack;
  if (const Kept* kept = find(KeptKind::stream, name, index)) {
    std::optional<std::size_t> length;
    if (!kept->payload) {
      const Stage stage(options_.clock, "inflate");
      Bytes inflated;
      inflated.extend(payload.size());
      length = decompress_prefix(method, kept->bytes, inflated);
      if (length && !same_bytes(inflated, payload)) length.reset();
    } else if (kept->method == method && same_bytes(*kept->payload, payload)) {
      length = kept->bytes.size() - kept->slack;
    }
    if (length) {
      ++result_.streams_reused;
      result_.reused_bytes += *length;
      count(Use::carried, kept->bytes.size() - *length);
      Rope reused;
      reused.borrow(kept->bytes);
      return reused;
    }
    const Stage stage(options_.clock, "inflate");
    slack = kept->bytes.last(slack_after(method, kept->bytes));
  }
  const Stage stage(options_.clock, "compress");
  Bytes fresh = compress(method, payload, nearest_stream(content_, name, index));
  ++result_.streams_compressed;
  result_.compressed_bytes += fresh.size();
  if (!slack.empty()) add_slack(fresh, slack, index);
  return Rope(std::move(fresh));
}

void Encoder::add_slack(Bytes& fresh, ByteSpan slack, std::uint64_t index) {
  const std::string what =
      fmt::format("the {} after the end of stream {}", counted(slack.size(), "byte"), index);
  if (all_zero(slack)) {
    warn(fmt::format("compressing afresh dropped {}, which were zeros", what));
  } else if (options_.drop_displaced) {
    report_risk(risk::drops_bytes, "the edit drops " + what);
  } else {
    report_risk(risk::moves_bytes,
                fmt::format("the edit moves {}, whose purpose is unknown", what));
    fresh.append(slack);
    count(Use::carried, slack.size());
  }
}

}  // namespace tor
