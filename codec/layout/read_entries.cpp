#include "codec/base/text.hpp"
#include "codec/layout/reading.hpp"
#include "codec/layout/stream_extent.hpp"

namespace tor::layout {
namespace {

/// Whether a Size cell says where it ends: its own, or that of the variant whose case it is.
bool has_stated_end(const Field& field) {
  return field.size || field.fills ||
         (field.outer->kind == Kind::variant && has_stated_end(*field.outer));
}

}  // namespace

void Reading::read_entry(const Field& field) {
  const std::size_t index = entries_++;
  if (field.column != none) row_[field.column] = static_cast<Cell>(index);
  const std::size_t start = at_;
  Inner inner{.bytes = field.via ? inflate(field, index) : bytes_.subspan(at_, limit_ - at_)};
  if (!plan_.has_lone_entry) inner.index = index;
  inner.parent_pads = !field.via && !has_stated_end(field);
  in_.seek(start);
  in_.inner(field.name, 0);
  const InnerResult result = in_.decode_inner(inner);
  if (!field.via) at_ = inner.parent_pads ? start + result.length : limit_;
  // Entries that share bytes would otherwise multiply the work at each layer.
  const std::uint64_t paid = std::max<std::uint64_t>(entry_bytes_, bytes_.size());
  entry_bytes_ += at_ - start;
  if (entry_bytes_ > paid) in_.spend_steps(entry_bytes_ - paid);
}

ByteSpan Reading::inflate(const Field& field, std::size_t index) {
  using End = StreamExtent::End;
  const ByteSpan rest = bytes_.subspan(at_, limit_ - at_);
  const bool stated = static_cast<bool>(field.count);
  const std::uint64_t most =
      stated ? measure(field, field.count, "plain size") : in_.limits().inflated;
  const std::size_t size_at =
      field.count.expression.is_operand() ? slots_[field.count.slot(0)].at : at_;
  // Walking an LZ4 block makes nothing, so it needs no bound.
  const std::uint64_t bound =
      *field.via == Compression::lz4 ? most : std::min(most, in_.limits().inflated);
  const StreamExtent extent = measure_stream(*field.via, rest, bound, stated);
  const std::string wanted =
      stated ? fmt::format("a stream that inflates to {}", counted(most, "byte"))
             : "a whole stream";
  if (extent.end == End::cut_short && !has_stated_end(field)) {
    Reader::refuse(at_ + extent.length, path_to(field), plan_.truncated_rule,
                   fmt::format("expected {}, found its end after {}", wanted, extent.plain_size));
  }
  const bool over_limit = extent.end == End::too_large && (!stated || bound < most);
  if (extent.end == End::cut_short || extent.end == End::damaged) {
    refuse(field, at_,
           fmt::format("expected {}, found one that is damaged or cut short after {}", wanted,
                       extent.plain_size));
  }
  if (!over_limit && stated && extent.plain_size != most) {
    refuse(field, size_at,
           fmt::format("expected {}, found one of {}{}", wanted,
                       extent.end == End::too_large ? "at least " : "", extent.plain_size));
  }
  in_.seek(size_at);
  in_.inner(field.name, 0);
  const std::span<std::uint8_t> payload = in_.allocate(extent.plain_size);
  in_.seek(at_);
  in_.inflate(*field.via, extent.length, payload, field.rule, index);
  at_ += extent.length;
  spend(extent.length);
  return payload;
}

}  // namespace tor::layout
