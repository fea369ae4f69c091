// How the reader takes substreams, the transforms that they lie behind, and nested entries.
#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

void PageReader::read_substream(const Field& field) {
  const Transform* transform = field.transform();
  const Field& content = field.item();
  const bool is_compressed = transform != nullptr && transform->compression();
  const bool is_self_contained = plan_.timings[field].is_self_contained;
  // With nothing to say where it ends, it takes what its content and its pieces do.
  const bool has_end = is_compressed || field.expr(Clause::count) || !is_self_contained ||
                       has_stated_end(plan_.sizes, field);
  Cursor outer = cursor_;
  const ByteSpan bytes = transform != nullptr ? read_stream(field) : cursor_.rest();
  const std::size_t stream_end = cursor_.at;

  Spot start = spot(outer.at);
  start.is_in_entry = start.is_in_entry && !is_compressed;
  ReadArea& area = areas_.emplace_back(ReadArea{
      .bytes = bytes,
      .start = start,
      .field = &field,
      .row = context_.row.index,
      .payload = transform != nullptr ? outliner_.add_payload(bytes) : outer.area->payload,
      .offset_in_payload = transform != nullptr ? 0 : outer.area->offset_in_payload + outer.at});
  const std::size_t slot = plan_.slots[field].area;
  if (slot != none) slots_[slot] = {Value::of(bytes), areas_.size()};
  const std::size_t first_task = agenda_.size();
  cursor_ = {
      .source = bytes,
      .area = &area,
      .limit = bytes.size(),
      .has_fixed_size = !is_compressed && plan_.sizes[field].checks_size && outer.has_fixed_size,
      .counts = outer.counts,
      .is_view = outer.is_view};
  if (content.kind != Kind::nothing) read(content);
  align();
  area.content_size = cursor_.at;
  const std::size_t size = is_self_contained ? close_area(area, has_end) : bytes.size();
  if (slot != none) slots_[slot].value = Value::of(bytes.first(size));
  if (is_self_contained && slot == none && agenda_.size() == first_task &&
      &areas_.back() == &area) {
    areas_.pop_back();
  } else {
    in_.spend_memory(sizeof(ReadArea));
  }
  outer.at = is_compressed ? stream_end : outer.at + size;
  cursor_ = outer;
}

/// How many bytes the content of a ByteTransform with no Size can take, so that each of many short
/// texts does not undo the whole rest.
std::size_t PageReader::most_needed(const Field& field, ByteSpan key) {
  const Field& content = field.item();
  const bool is_leaf = content.kind <= Kind::bytes || content.kind == Kind::numbers;
  if (!is_leaf && plan_.tables.gaps_table != none) return none;
  if (const std::optional<std::size_t> fixed = plan_.sizes[content].fixed) return *fixed;
  const std::size_t each = content.is_array() ? plan_.sizes[content.item()].fixed.value_or(0) : 1;
  if (const Formula& count = plan_.formula(content, Clause::count);
      count && each > 0 && (content.is_array() || content.kind == Kind::bytes) &&
      plan_.visibilities.of(count) != Visibility::placed) {
    return std::min<std::uint64_t>(measure(count, "count"), cursor_.left()) * each;
  }
  if (content.kind != Kind::bytes || content.terminator().empty()) return none;
  std::size_t length = 0;
  for (Bytes plain; length < cursor_.left() &&
                    content.as<model::ByteString>().find(plain, content.terminator()) == none;) {
    length = std::min(2 * length + 32, cursor_.left());
    plain.truncate(0);
    static_cast<const ByteTransform&>(*field.transform())
        .read(key, cursor_.rest().first(length), plain.extend(length));
  }
  return length;
}

/// Returns its plain bytes.
ByteSpan PageReader::read_stream(const Field& field) {
  using End = StreamExtent::End;
  const Transform& transform = *field.transform();
  const Formula& plain_size = plan_.formula(field, Clause::count);
  std::optional<std::uint64_t> stated;
  if (plain_size) stated = measure(plain_size, "plain size");
  const Spot here = spot(cursor_.at);
  const Spot size_at{plain_size ? where_given(plain_size) : here.offset};
  ByteSpan stream = cursor_.rest();
  std::uint8_t key_byte = 0;
  const Formula& argument = plan_.formula(field, Clause::argument);
  const ByteSpan key =
      argument ? key_of(evaluate(argument), argument.is_text(), key_byte) : ByteSpan();
  if (!transform.compression() && !stated && !has_stated_end(plan_.sizes, field))
    stream = stream.first(std::min(stream.size(), most_needed(field, key)));

  const StreamExtent extent = transform.measure(stream, stated, in_.limits().inflated);
  const std::string wanted =
      stated ? fmt::format("a stream that inflates to {}", counted(*stated, "byte"))
             : "a whole stream";
  if (extent.end == End::cut_short && !has_stated_end(plan_.sizes, field)) {
    Reader::refuse(spot(cursor_.at + extent.length).offset, path_to(field), plan_.rules.truncated,
                   fmt::format("expected {}, found its end after {}", wanted, extent.plain_size));
  }
  const auto refuse_damaged = [&] {
    refuse(field, here,
           fmt::format("expected {}, found one that is damaged or cut short after {}", wanted,
                       extent.plain_size));
  };
  if (extent.end == End::cut_short || extent.end == End::damaged) refuse_damaged();
  if (extent.end != End::over_limit && stated && extent.plain_size != stated) {
    refuse(field, size_at,
           fmt::format("expected {}, found one of {}{}", wanted,
                       extent.end == End::too_large ? "at least " : "", extent.plain_size));
  }
  // This refuses a stream that is over the limit, at the field that gives its size.
  in_.seek(size_at.offset);
  in_.inner(field.name, 0);
  Bytes room = in_.allocate(extent.plain_size);
  std::optional<ByteSpan> plain;
  stream = stream.first(extent.length);
  if (const std::optional<Compression> method = transform.compression()) {
    const std::string name = field.in_view ? "" : plan_.stream_name(field);
    plain = in_.inflate_from(stream, *method, std::move(room), name,
                             name == "stream" ? entries_ : context_.row.index);
    if (!plain) refuse_damaged();
    // What is inside has as many steps for each of its bytes as the entry has.
    free_steps_ += 16 * plain->size();
  } else {
    static_cast<const ByteTransform&>(transform).read(key, stream, room.data());
    plain = in_.own(std::move(room));
    if (const std::size_t column = plan_.cells(field).steering_column; column != none)
      context_.row.set(column, key_byte);
  }
  cursor_.at += extent.length;
  spend(extent.length);
  return *plain;
}

void PageReader::read_entry(const Field& field) {
  const std::size_t index = entries_++;
  const std::size_t start = cursor_.at;
  Inner inner{.bytes = cursor_.rest(),
              .parent_pads = !has_stated_end(plan_.sizes, field),
              .format = field.as<model::Entry>().format};
  if (!plan_.tables.has_lone_entry) {
    inner.index = index;
    context_.row.set(plan_.cells(field).column, static_cast<Cell>(index));
  }
  outliner_.item().cell = static_cast<Cell>(index);
  in_.seek(spot(start).offset);
  in_.inner(field.name, 0);
  const InnerResult result = in_.decode_inner(inner);
  cursor_.at = inner.parent_pads ? start + result.length : cursor_.limit;
  if (!cursor_.area->start.is_in_entry && cursor_.counts) return;
  // Entries that share bytes would otherwise multiply the work at each layer.
  const std::uint64_t paid = std::max<std::uint64_t>(entry_bytes_, in_.all().size());
  entry_bytes_ += cursor_.at - start;
  if (entry_bytes_ > paid) in_.spend_steps(entry_bytes_ - paid);
}

}  // namespace tor::layout
