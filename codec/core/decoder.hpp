#pragma once

#include "codec/core/decode.hpp"
#include "codec/core/reader.hpp"

namespace tor {

struct DecodeRun;

/// An entry inside a container.
struct Inner {
  ByteSpan bytes;
  std::optional<std::size_t> index;  ///< Nothing if it shares its parent's name. Ascending.
  std::string_view name;             ///< Its name in an archive.
  std::optional<std::uint64_t> id;
  bool parent_pads = false;  ///< The container accounts for whatever the entry does not consume.
  std::string_view format;   ///< Set if it can only be of this format, which needs no magic.
};

struct InnerResult {
  std::size_t length = 0;
  bool carried = false;  ///< Its end is unknown, so its length is its whole span.
  bool unknown = false;  ///< That is for want of a format, and not because it was refused.
};

/// Where one piece of a scattered layout lies.
struct Extent {
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// What a format's decode() works with: a Reader over its span, and the node that it fills.
class Decoder : public Reader {
 public:
  Decoder(DecodeRun& run, Node& node, const Candidate& candidate, const Node* guide,
          std::size_t depth, bool chosen);

  const Candidate& candidate() const { return candidate_; }

  /// At most once for each schema. The reference stays valid.
  Table& add_table(const Schema& schema);

  /// Reads bytes of unknown format and keeps them.
  void carry(std::string_view name, std::uint64_t size, std::uint64_t index = 0);

  /// The same, with their offset. Encoder::fill_in_place() is the inverse.
  /// They are derived if the encoder will only take them as a sign of what to write.
  void carry_in_place(std::string_view name, std::uint64_t size, std::uint64_t index = 0,
                      Use use = Use::carried);

  /// Keeps bytes that were already counted, or that were gathered into a buffer from own().
  void keep(std::string_view name, ByteSpan bytes, std::uint64_t index = 0);

  /// Reads bytes that depart from the stock layout, and keeps them for as long as the thing that
  /// they lie beside stays `length` bytes long.
  void note(std::string_view name, std::uint64_t size, std::uint64_t length,
            std::uint64_t index = 0);

  /// Keeps bytes that were already counted as such a note.
  void keep_note(std::string_view name, ByteSpan bytes, std::uint64_t length,
                 std::uint64_t index = 0);

  /// Reads `size` bytes of padding: derived if they are the `stock` zeros, and otherwise a note.
  void padding(std::string_view name, std::uint64_t size, std::uint64_t stock, std::uint64_t length,
               std::uint64_t index = 0);

  /// After allow_rereading(): notes where the pieces lie, and the unread bytes from `start` to
  /// `end`. Encoder::place() is the inverse.
  void note_placement(std::string_view name, const std::vector<Extent>& pieces, std::size_t start,
                      std::size_t end);

  /// Tells whoever reads the results something about this entry.
  void remark(std::string name, std::string message);

  /// Records a setting that encode(), and the check of a built file, will need.
  void settle(std::string_view option, std::string_view value);

  /// Says that the entry matches the published hash of this edition.
  void identify(std::string_view edition) { node_.identity = edition; }

  void set_footprint(Footprint footprint) { node_.footprint = std::move(footprint); }

  /// That of the inner entry last decoded. Empty if it was refused or carried.
  const Footprint& inner_footprint() const { return node_.children.back().footprint; }

  /// Keeps bytes alive as long as the tree.
  ByteSpan own(Rope bytes);
  ByteSpan own(Bytes bytes) { return own(Rope(std::move(bytes))); }

  /// Room for a payload, to fill and give to own(). Past the limits, refuses the field last read.
  Bytes allocate(std::uint64_t size);

  /// The same, for one that is pointed into while it is filled. It stays in memory with the tree.
  std::span<std::uint8_t> allocate_in_place(std::uint64_t size);

  /// Refuses the field last read if this many more entries, or inflated bytes, would pass a limit.
  void plan(std::uint64_t entries, std::uint64_t inflated = 0) const;

  const Limits& limits() const;

  /// Counts work beyond what the entry's size pays for. Past the limit, refuses the field last
  /// read.
  void spend_steps(std::uint64_t steps);

  /// Counts memory that is not in a table against the limit on rows.
  void spend_memory(std::uint64_t bytes);

  /// Says how one of Format::optional_tables() fits this entry.
  void report_fit(const PageTable& table, Fit fit);

  /// Whether its format was chosen for it, and not by recognising it.
  bool guided() const { return chosen_; }

  /// Reads a stream of `size` bytes, inflates it into `payload`, and keeps it for reuse.
  /// Any of them that follow the stream's own end are carried. A caller that moves the payload
  /// must say where to, in the result.
  Kept& inflate(Compression method, std::uint64_t size, std::span<std::uint8_t> payload, Rule rule,
                std::uint64_t index = 0);

  /// The same for a stream that need not lie in the entry's own bytes, and that ends with them. It
  /// reads and counts nothing, and keeps the stream only if it has a name. Returns the payload,
  /// which it owns, or nothing if the stream is damaged.
  std::optional<ByteSpan> inflate_from(ByteSpan stream, Compression method, Bytes room,
                                       std::string_view name, std::uint64_t index);

  Outline& outline() { return node_.outline; }

  /// How many items that may have. Zero if none is wanted.
  std::size_t outline_items() const;

  /// Decodes an inner entry. Its refusal is its own, and does not stop this decoder.
  InnerResult decode_inner(const Inner& inner);

  /// Runs `part`. If that is refused, so is this entry, but decoding goes on.
  void attempt(const std::function<void()>& part);

  /// Forgets all that a leaf has read, so that it can try another layout.
  void restart();

 private:
  void require_within(const Limit& limit, std::uint64_t found, std::uint64_t times = 1) const;

  DecodeRun& run_;
  Node& node_;
  const Candidate& candidate_;
  const Node* guide_;
  std::size_t depth_;
  bool chosen_;
};

}  // namespace tor
