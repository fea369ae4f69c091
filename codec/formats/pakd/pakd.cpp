#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/header.hpp"
#include "codec/formats/pakd/padding.hpp"

namespace tor::pakd {

namespace rule {
constexpr Rule magic = "pakd.magic";
constexpr Rule offset = "pakd.offset";
constexpr Rule truncated = "pakd.truncated";
}  // namespace rule

const FormatInfo& info();

namespace {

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
  explicit Pakd(const Spec& spec)
      : Format(pakd::info()),
        header_(Header::of(spec)),
        entries_(add_schema(
            {.name = "pakd",
             .file = "entries",
             .columns = {Column::position("index"), Column::unsigned_bits("id", 32).or_null()},
             .notes = {std::string(header_.padding.name)},
             .entry_columns = {number}})) {}

  Match recognise(const Candidate& candidate) const override {
    return has_magic(candidate.prefix, header_.magic.constant) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    header_.magic.expect(in, rule::magic);
    const std::size_t count = header_.count.read(in, Use::derived);
    in.need(header_.offsets.name, count + 1, std::min(header_.offsets.size, header_.end.size));
    in.plan(count);
    const std::vector<std::size_t> offsets = read_offsets(in, count);
    const Table& entries = read_ids(in, count, offsets.front());
    const std::size_t header = in.offset();
    in.padding(header_.header_padding.name, offsets.front() - header, stock_padding(header),
               header);

    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t span = offsets[index + 1] - offsets[index];
      Inner entry{.bytes = in.rest().first(span), .index = index, .parent_pads = true};
      if (!entries[index].is_null(id)) entry.id = entries[index][id];
      const InnerResult inner = in.decode_inner(entry);
      in.inner("entry", inner.length);
      in.padding(header_.padding.name, span - inner.length,
                 stock_padding(inner.length, inner.carried), inner.length, index);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const Table& entries = out.table(entries_);
    std::vector<const EncodedInner*> inner(entries.size());
    std::size_t most = 32;
    for (std::size_t row = 0; row < inner.size(); ++row) {
      inner[row] = &out.member(entries, row, number);
      most += inner[row]->bytes.own().size() + 24;
    }
    out.buffer().reserve(most);

    header_.magic.write_constant(out);
    header_.count.write(out, entries.size(), Use::derived);
    out.zeros(header_.offsets.size * entries.size() + header_.end.size);
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (entries[index].is_null(id) != entries[0].is_null(id)) {
        entries.reject(index, "id", "either every entry has an id or none has");
      }
      if (!entries[index].is_null(id)) header_.ids.write(out, entries[index][id], Use::typed);
    }
    out.padding(header_.header_padding.name, stock_padding(out.size()), out.size(), 0, alignment);

    for (std::size_t index = 0; index < inner.size(); ++index) {
      const EncodedInner& entry = *inner[index];
      const std::size_t length = entry.bytes.size();
      header_.offsets.patch(out, header_.size() + header_.offsets.size * index, out.size());
      out.embed(entry.bytes);
      out.padding(header_.padding.name, stock_padding(length, entry.carried), length,
                  entry.index.value_or(0), alignment);
    }
    header_.end.patch(out, header_.end_at(inner.size()), out.size());
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::magic) return with_flipped(node, "magic");
    if (broken == rule::offset) return with_field(node, "end", 0);
    return cut_to(node, node.length - 1);
  }

 private:
  static constexpr std::size_t number = 0;
  static constexpr std::size_t id = 1;

  /// The offset of each entry, then the end.
  std::vector<std::size_t> read_offsets(Decoder& in, std::size_t count) const {
    std::vector<std::size_t> offsets;
    offsets.reserve(count + 1);
    std::size_t least = header_.end_at(count) + header_.end.size;
    for (std::size_t index = 0; index <= count; ++index) {
      const std::size_t offset =
          (index < count ? header_.offsets : header_.end).read(in, Use::derived);
      in.require(offset >= least, rule::offset, "expected at least {}, found {}", least, offset);
      in.require(offset <= in.all().size(), rule::truncated,
                 "expected at most the pack's size, {}, found {}", in.all().size(), offset);
      offsets.push_back(least = offset);
    }
    return offsets;
  }

  /// Nothing flags the id table: it is there if it fits and is not all zeros.
  const Table& read_ids(Decoder& in, std::size_t count, std::size_t first_entry) const {
    const std::size_t size = header_.ids.size * count;
    const bool has_ids = first_entry >= in.offset() + size && !all_zero(in.rest().first(size));
    Table& entries = in.add_table(entries_);
    for (std::size_t index = 0; index < count; ++index) {
      entries.add_row({static_cast<Cell>(index),
                       has_ids ? std::optional<Cell>(header_.ids.read(in)) : std::nullopt});
      if (has_ids) in.held_in(entries_, index, id);
    }
    return entries;
  }

  Header header_;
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
