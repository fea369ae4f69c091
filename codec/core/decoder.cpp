#include "codec/core/decoder.hpp"

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "codec/core/decode_run.hpp"
#include "codec/core/member_path.hpp"
#include "codec/core/writer.hpp"

namespace tor {

Decoder::Decoder(DecodeRun& run, Node& node, const Candidate& candidate, const Node* guide,
                 std::size_t depth, bool chosen)
    : Reader(node.source, node.format->compiled_info().truncated, node.tally,
             run.options.ranges ? &node.ranges : nullptr,
             run.options.keep_range ? &run.options.keep_range : nullptr,
             run.options.progress && node.source.size() > most_in_memory ? &run.options.progress
                                                                         : nullptr),
      run_(run),
      node_(node),
      candidate_(candidate),
      guide_(guide),
      depth_(depth),
      chosen_(chosen) {}

Table& Decoder::add_table(const Schema& schema) {
  node_.content.tables.reserve(node_.format->schemas().size());
  return node_.content.tables.emplace_back(schema, run_.row_budget);
}

void Decoder::carry(std::string_view name, std::uint64_t size, std::uint64_t index) {
  keep(name, bytes(name, size, Use::carried), index);
}

void Decoder::carry_in_place(std::string_view name, std::uint64_t size, std::uint64_t index,
                             Use use) {
  const std::size_t start = offset();
  keep(name, bytes(name, size, use), index);
  node_.content.kept[{KeptKind::carried, std::string(name), index}].offset = start;
}

void Decoder::keep(std::string_view name, ByteSpan bytes, std::uint64_t index) {
  node_.content.kept[{KeptKind::carried, std::string(name), index}] = {bytes};
}

void Decoder::note(std::string_view name, std::uint64_t size, std::uint64_t length,
                   std::uint64_t index) {
  keep_note(name, bytes(name, size, Use::carried), length, index);
}

void Decoder::keep_note(std::string_view name, ByteSpan bytes, std::uint64_t length,
                        std::uint64_t index) {
  node_.content.kept[{KeptKind::note, std::string(name), index}] = {bytes, length};
}

void Decoder::padding(std::string_view name, std::uint64_t size, std::uint64_t stock,
                      std::uint64_t length, std::uint64_t index) {
  need(name, size, 1);
  if (size == stock && all_zero(rest().first(size))) {
    bytes(name, size, Use::derived);
  } else {
    note(name, size, length, index);
  }
}

void Decoder::note_placement(std::string_view name, const std::vector<Extent>& pieces,
                             std::size_t start, std::size_t end) {
  // The note is the end, then each piece's offset and size, then the bytes of the gaps.
  Writer placement;
  placement.u64("end", end);
  for (const Extent& piece : pieces) {
    placement.u64("offset", piece.offset);
    placement.u64("size", piece.size);
  }
  for (std::size_t at = start; at < end; ++at) {
    if (was_read(at)) continue;
    seek(at);
    while (at < end && !was_read(at)) ++at;
    placement.bytes(bytes("gap", at - offset(), Use::carried));
  }
  seek(end);
  keep_note(name, own(std::move(placement.buffer())), start);
}

void Decoder::remark(std::string name, std::string message) {
  node_.remarks.push_back({std::move(name), std::move(message)});
}

void Decoder::settle(std::string_view option, std::string_view value) {
  node_.content.settings[std::string(option)] = value;
}

ByteSpan Decoder::own(Rope bytes) {
  return run_.tree.buffers.join(std::move(bytes), run_.options.spill);
}

void Decoder::require_within(const Limit& limit, std::uint64_t found, std::uint64_t times) const {
  const Limits& limits = run_.options.limits;
  if (found / times + (found % times != 0 ? 1 : 0) <= limits.*limit.value) return;
  require(false, limit.rule, "{}", limit.refusal(limits, std::to_string(found)).message);
}

Bytes Decoder::allocate(std::uint64_t size) {
  require_within(limit::inflated, size);
  plan(0, size);
  run_.inflated += size;
  Bytes room;
  room.extend(size);
  return room;
}

std::span<std::uint8_t> Decoder::allocate_in_place(std::uint64_t size) {
  Bytes room = allocate(size);
  const std::span<std::uint8_t> place(room.data(), room.size());
  run_.tree.buffers.keep(SharedBytes(std::move(room)));
  return place;
}

void Decoder::plan(std::uint64_t entries, std::uint64_t inflated) const {
  require_within(limit::entries, run_.entries + entries);
  const std::uint64_t shares =
      (run_.tree.root.source.size() + expansion_share - 1) / expansion_share;
  require_within(limit::expansion, run_.inflated + inflated, std::max<std::uint64_t>(shares, 1));
}

const Limits& Decoder::limits() const {
  return run_.options.limits;
}

void Decoder::spend_steps(std::uint64_t steps) {
  require_within(limit::steps, run_.steps += std::min(steps, ~run_.steps));
}

void Decoder::spend_memory(std::uint64_t bytes) {
  if (bytes > *run_.row_budget) throw TableFull{};
  *run_.row_budget -= bytes;
}

void Decoder::report_fit(const PageTable& table, Fit fit) {
  keep_best(run_.tree.fits, table, std::move(fit));
}

Kept& Decoder::inflate(Compression method, std::uint64_t size, std::span<std::uint8_t> payload,
                       Rule rule, std::uint64_t index) {
  const Stage stage(run_.options.clock, "inflate");
  const ByteSpan stream = inner("stream", size);
  const std::optional<std::size_t> length = decompress_prefix(method, stream, payload);
  require(length.has_value(), rule,
          "expected a stream that inflates to {} bytes, found a damaged one or another size",
          payload.size());
  const std::size_t slack = size - *length;
  Kept& kept = node_.content.kept[{KeptKind::stream, "stream", index}];
  kept = {.bytes = stream, .payload = payload, .method = method, .slack = slack};
  if (slack == 0) return kept;
  seek(offset() - slack);
  remark(
      "stream_slack",
      fmt::format("stream {} ends at offset {}, before its stated size: {} carried, not verified",
                  index, offset(), counted(slack, "byte")));
  const std::string_view claimed = heading();
  under({});
  bytes("stream_slack", slack, Use::carried);
  under(claimed);
  return kept;
}

std::optional<ByteSpan> Decoder::inflate_from(ByteSpan stream, Compression method, Bytes room,
                                              std::string_view name, std::uint64_t index) {
  const Stage stage(run_.options.clock, "inflate");
  if (decompress_prefix(method, stream, room) != stream.size()) return std::nullopt;
  const ByteSpan payload = own(std::move(room));
  if (!name.empty()) {
    node_.content.kept[{KeptKind::stream, std::string(name), index}] = {
        .bytes = stream, .payload = payload, .method = method};
  }
  return payload;
}

std::size_t Decoder::outline_items() const {
  const std::size_t most = run_.options.outline_items;
  // An entry that comes too late still gets its root, which says that it was cut.
  return most == 0 ? 0 : most - std::min(most - 1, run_.outline_items);
}

InnerResult Decoder::decode_inner(const Inner& inner) {
  plan(1);
  require_within(limit::depth, depth_ + 2);
  ++run_.entries;
  const std::size_t place = node_.children.size();
  Node& child = node_.add_child(raw_format(), inner.index);
  const bool guided = guide_ != nullptr && place < guide_->children.size() &&
                      guide_->children[place].format != nullptr;
  Nesting nesting{candidate_.name, guided ? &guide_->children[place] : nullptr, &candidate_,
                  node_.format, depth_ + 1};
  // A lone member is the archive's own payload, unless its name says where it belongs or the
  // archive's says that it is no more than that.
  const std::string path = with_slashes(inner.name);
  const bool renames =
      !path.empty() &&
      (inner.index || path.find('/') != path.npos ||
       (candidate_.is_file() &&
        path_ends_with(candidate_.name, fmt::format("*.{}", node_.format->name()))));
  if (renames) {
    // A game file's own wrapper may give its payload a path too.
    const bool wraps_listed = run_.file != nullptr && run_.file->entry == child.entry;
    if (inner.index || (candidate_.is_file() && !wraps_listed)) child.path = path;
    nesting.name = path;
    run_.decode_file(child, inner, nesting);
  } else {
    run_.decode_node(child, inner, nesting);
  }
  return {child.length, child.carried() || !child.refusals.empty(), child.carried()};
}

void Decoder::attempt(const std::function<void()>& part) {
  try {
    part();
  } catch (Refusal& refusal) {
    node_.refusals.push_back(std::move(refusal));
  }
}

void Decoder::restart() {
  rewind();
  node_.content = {};
  node_.remarks.clear();
  node_.children.clear();
  node_.outline = {};
}

}  // namespace tor
