// How the reader takes nested entries, and the streams that they lie behind.
#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {
namespace {

/// Whether a Size cell says where it ends: its own, or that of the variant whose case it is.
bool has_stated_end(const Sizes& sizes, const Field& field) {
  return sizes[field].checks_size || sizes[field].takes_rest ||
         (field.outer->kind == Kind::variant && has_stated_end(sizes, *field.outer));
}

}  // namespace

void PageReader::read_entry(const Field& field) {
  const std::size_t index = entries_++;
  const std::size_t start = cursor_.at;
  const bool is_stream = field.as<model::Entry>().transform != nullptr;
  Inner inner{.bytes = is_stream ? read_stream(field, index) : cursor_.rest(),
              .parent_pads = !is_stream && !has_stated_end(plan_.sizes, field)};
  if (!plan_.tables.has_lone_entry) {
    inner.index = index;
    row_.set(plan_.cells(field).column, static_cast<Cell>(index));
  }
  in_.seek(start);
  in_.inner(field.name, 0);
  const InnerResult result = in_.decode_inner(inner);
  if (!is_stream) cursor_.at = inner.parent_pads ? start + result.length : cursor_.limit;
  // Entries that share bytes would otherwise multiply the work at each layer.
  const std::uint64_t paid = std::max<std::uint64_t>(entry_bytes_, cursor_.source.size());
  entry_bytes_ += cursor_.at - start;
  if (entry_bytes_ > paid) in_.spend_steps(entry_bytes_ - paid);
}

/// Returns its plain bytes.
ByteSpan PageReader::read_stream(const Field& field, std::size_t index) {
  using End = StreamExtent::End;
  const Transform& transform = *field.as<model::Entry>().transform;
  const Formula& plain_size = plan_.formula(field, Clause::count);
  const Formula& argument = plan_.formula(field, Clause::argument);
  const Stream stream{index, argument ? evaluate(argument).number : 0, field.rule};
  const auto stated = plain_size ? std::optional(measure(plain_size, "plain size")) : std::nullopt;
  const Operand* size_field = plain_size.only_operand();
  const std::size_t size_at =
      size_field != nullptr ? slots_[plan_.slot(*size_field)].at : cursor_.at;

  const StreamExtent extent = transform.measure(cursor_.rest(), stated, in_.limits().inflated);
  const std::string wanted =
      stated ? fmt::format("a stream that inflates to {}", counted(*stated, "byte"))
             : "a whole stream";
  if (extent.end == End::cut_short && !has_stated_end(plan_.sizes, field)) {
    Reader::refuse(cursor_.at + extent.length, path_to(field), plan_.rules.truncated,
                   fmt::format("expected {}, found its end after {}", wanted, extent.plain_size));
  }
  if (extent.end == End::cut_short || extent.end == End::damaged) {
    refuse(field, cursor_.at,
           fmt::format("expected {}, found one that is damaged or cut short after {}", wanted,
                       extent.plain_size));
  }
  if (extent.end != End::over_limit && stated && extent.plain_size != stated) {
    refuse(field, size_at,
           fmt::format("expected {}, found one of {}{}", wanted,
                       extent.end == End::too_large ? "at least " : "", extent.plain_size));
  }
  // This refuses a stream that is over the limit, at the field that gives its size.
  in_.seek(size_at);
  in_.inner(field.name, 0);
  const std::span<std::uint8_t> plain = in_.allocate(extent.plain_size);
  in_.seek(cursor_.at);
  transform.read(in_, stream, extent.length, plain);
  cursor_.at += extent.length;
  spend(extent.length);
  return plain;
}

}  // namespace tor::layout
