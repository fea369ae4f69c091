#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/padding.hpp"

namespace tor::pakd {

namespace rule {
constexpr Rule magic = "pakd.magic";
constexpr Rule offset = "pakd.offset";
constexpr Rule truncated = "pakd.truncated";
}  // namespace rule

const FormatInfo& info();

namespace {

constexpr std::string_view magic = "pakd";

/// 1 to 16 zeros, never none.
std::size_t stock_padding(std::size_t length) {
  return alignment - length % alignment;
}

/// An entry of unknown format has no known end, so it already includes its padding.
std::size_t stock_padding(std::size_t length, bool carried) {
  return carried && length % alignment == 0 ? 0 : stock_padding(length);
}

class Pakd final : public Format {
 public:
  explicit Pakd(const Spec& /*spec*/)
      : Format(pakd::info()),
        entries_(add_schema(
            {.name = "pakd",
             .file = "entries",
             .columns = {Column::position("index"), Column::unsigned_bits("id", 32).or_null()}})) {}

  Match recognise(const Candidate& candidate) const override {
    return has_magic(candidate.prefix, magic) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    in.expect("magic", magic, rule::magic);
    const std::size_t count = in.u32("count", Use::derived);
    in.need("offsets", count + 1, 4);
    in.plan(count);
    const std::vector<std::size_t> offsets = read_offsets(in, count);
    const Table& entries = read_ids(in, count, offsets.front());
    const std::size_t header = in.offset();
    in.padding("header_padding", offsets.front() - header, stock_padding(header), header);

    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t span = offsets[index + 1] - offsets[index];
      Inner entry{.bytes = in.rest().first(span), .index = index, .parent_pads = true};
      if (entries[index][id] != null_cell) entry.id = entries[index][id];
      const InnerResult inner = in.decode_inner(entry);
      in.inner("entry", inner.length);
      in.padding("padding", span - inner.length, stock_padding(inner.length, inner.carried),
                 inner.length, index);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const Table& entries = out.table(entries_);
    const std::vector<EncodedInner>& inner = out.inner(entries.size());
    std::size_t most = 32;
    for (const EncodedInner& entry : inner) most += entry.bytes.size() + 24;
    out.buffer().reserve(most);

    out.bytes(magic, Use::derived);
    out.u32("count", entries.size(), Use::derived);
    const std::size_t offsets = out.size();
    out.zeros(4 * (entries.size() + 1));
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if ((entries[index][id] == null_cell) != (entries[0][id] == null_cell)) {
        entries.reject(index, "id", "either every entry has an id or none has");
      }
      if (entries[index][id] != null_cell) out.u32("id", entries[index][id], Use::typed);
    }
    out.padding("header_padding", stock_padding(out.size()), out.size());

    for (std::size_t index = 0; index < inner.size(); ++index) {
      const auto& [bytes, carried, footprint] = inner[index];
      out.patch("offset", offsets + 4 * index, 4, out.size());
      out.embed(bytes);
      out.padding("padding", stock_padding(bytes.size(), carried), bytes.size(), index);
    }
    out.patch("end", offsets + 4 * inner.size(), 4, out.size());
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::magic) return with_flipped(node, "magic");
    if (broken == rule::offset) return with_field(node, "end", 0);
    return cut_to(node, node.length - 1);
  }

 private:
  static constexpr std::size_t id = 1;

  /// The offset of each entry, then the end.
  static std::vector<std::size_t> read_offsets(Decoder& in, std::size_t count) {
    std::vector<std::size_t> offsets;
    offsets.reserve(count + 1);
    std::size_t least = in.offset() + 4 * (count + 1);
    for (std::size_t index = 0; index <= count; ++index) {
      const std::size_t offset = in.u32(index < count ? "offsets" : "end", Use::derived);
      in.require(offset >= least, rule::offset, "expected at least {}, found {}", least, offset);
      in.require(offset <= in.all().size(), rule::truncated,
                 "expected at most the pack's size, {}, found {}", in.all().size(), offset);
      offsets.push_back(least = offset);
    }
    return offsets;
  }

  /// Nothing flags the id table: it is there if it fits and is not all zeros.
  const Table& read_ids(Decoder& in, std::size_t count, std::size_t first_entry) const {
    const bool has_ids =
        first_entry >= in.offset() + 4 * count && !all_zero(in.rest().first(4 * count));
    Table& entries = in.add_table(entries_);
    for (std::size_t index = 0; index < count; ++index) {
      entries.add_row({static_cast<Cell>(index), has_ids ? in.u32("ids") : null_cell});
      if (has_ids) in.held_in(entries_, index, id);
    }
    return entries;
  }

  const Schema& entries_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "pakd",
                               .rules = {rule::magic, rule::offset, rule::truncated},
                               .truncated = rule::truncated,
                               .holds = "*",
                               .load = load_format<Pakd>,
                               .padded_to = alignment,
                               .pads_entries = true};
  return info;
}

}  // namespace tor::pakd
