#pragma once

#include <set>

#include "codec/core/encode.hpp"
#include "codec/core/writer.hpp"

namespace tor {

/// An inner entry, as its own encoder rebuilt it.
struct EncodedInner {
  Rope bytes;
  bool carried = false;
  Footprint footprint;
  std::optional<std::size_t> index;  ///< As Node::index.
};

/// What a format's encode() works with: a Writer, and its entry's content. It has no way to reach
/// the source bytes, which is what makes a round trip mean something.
class Encoder : public Writer {
 public:
  Encoder(const Content& content, const std::vector<EncodedInner>& inner,
          const EncodeOptions& options, Encoded& result)
      : content_(content), inner_(inner), options_(options), result_(result) {}

  const Content& content() const { return content_; }

  bool carries(std::string_view name, std::uint64_t index = 0) const {
    return find(KeptKind::carried, name, index) != nullptr;
  }

  /// These throw RowError if the content lacks what is asked for.
  const Table& table(const Schema& schema) const;
  ByteSpan carried(std::string_view name, std::uint64_t index = 0) const;
  const std::vector<EncodedInner>& inner(std::size_t expected_count) const;

  /// The bytes of the one inner entry of a wrapper, in one piece.
  ByteSpan payload() { return RopeView(inner(1).front().bytes).flat(payload_); }
  std::size_t inner_count() const { return inner_.size(); }

  /// The inner entry that a row names by its number, or the only one if entries have no numbers.
  /// Null if there is none. Ask for each entry, at first in the order that the decoder meets them.
  const EncodedInner* member(std::optional<std::size_t> number);

  /// The same for the cell of an archive's row, as member_number() reads it. Throws RowError.
  const EncodedInner& member(const Table& table, std::size_t row, std::size_t column);

  /// Writes `filler` up to `end`, but for those bytes from Decoder::carry_in_place() whose offsets
  /// lie in that room. Returns how many of them do.
  std::size_t fill_in_place(std::string_view name, std::size_t end, std::uint8_t filler = 0,
                            std::uint64_t index = 0);

  /// The layout note, if there is one and what it lies beside is still `length` bytes long.
  /// report_dropped_notes() accounts for each note that is never returned.
  std::optional<ByteSpan> note(std::string_view name, std::uint64_t length,
                               std::uint64_t index = 0);

  /// The same for bytes that follow `length` others, and that can move with them: a trailer.
  std::optional<ByteSpan> movable_note(std::string_view name, std::uint64_t length,
                                       std::uint64_t index = 0);

  /// Whether there is such a note of only zeros, and what it lies beside is no longer `length`
  /// long.
  bool displaces_zeros(std::string_view name, std::uint64_t length) const {
    const Kept* const kept = find(KeptKind::note, name, 0);
    return kept != nullptr && kept->length != length && all_zero(kept->bytes);
  }

  /// Writes the note, or else `stock` zeros. If the note holds data and has to move, the padding
  /// grows by multiples of `step` to hold it. With a step of 0 it cannot grow.
  void padding(std::string_view name, std::uint64_t stock, std::uint64_t length,
               std::uint64_t index = 0, std::uint64_t step = 1);

  /// Says that the notes of this name start with so many bytes that only describe the layout, so
  /// that nothing of the source is lost with those.
  void describes_layout(std::string_view name, std::size_t size = SIZE_MAX);

  /// Where the byte at `offset` of a piece came from.
  using PieceUse = std::function<Use(std::size_t piece, std::size_t offset)>;

  /// Writes `pieces` where Decoder::note_placement() found them, and returns their offsets.
  /// Writes nothing if there is no such note, or if the pieces no longer fit it.
  /// The offsets are replayed from the note, so a field that holds one is carried.
  std::optional<std::vector<std::size_t>> place(std::string_view name,
                                                const std::vector<ByteSpan>& pieces,
                                                const PieceUse& use_of = {});

  /// The kept stream if it inflates to `payload`, and otherwise a fresh one. It is counted here, so
  /// append it to rope() once.
  Rope stream(Compression method, ByteSpan payload, std::uint64_t index = 0,
              std::string_view name = "stream");

  /// Writes bytes of an inner entry, which its own encoder has counted.
  void embed(const RopeView& inner) {
    rope().append(inner);
    count_inner(inner.size());
  }
  void count_inner(std::uint64_t size) { result_.inner_bytes += size; }

  /// Says that the counts cover so many bytes besides the output, which lie inside its streams.
  void count_payload(std::uint64_t size) { result_.payload_bytes += size; }

  /// Forgets all that was written, counted and reported, so that an encoder can try again.
  void restart();

  /// Whether the stock layout is wanted, whatever the source had.
  bool normalizing() const { return options_.normalize; }

  /// After encode(): a warning for each layout note of `node` that was not written, or a risk if
  /// it held more than padding.
  void report_dropped_notes(const Node& node);

  void warn(std::string message) { result_.warnings.push_back(std::move(message)); }
  void report_risk(Rule rule, std::string message) {
    result_.risks.push_back({rule, std::move(message)});
  }

  void set_footprint(Footprint footprint) { result_.footprint = std::move(footprint); }

  /// Writes bytes of the content without a copy, which leaves them out of buffer().
  void write_carried(ByteSpan bytes) {
    rope().borrow(bytes);
    count(Use::carried, bytes.size());
  }

 private:
  const Kept* find(KeptKind kind, std::string_view name, std::uint64_t index) const;
  std::string describe_note(std::string_view name, std::uint64_t index) const;
  bool may_move(const Kept& note, std::string_view name);
  void report_move(const Kept& note, std::string_view name, std::uint64_t index);
  void add_slack(Bytes& fresh, ByteSpan slack, std::uint64_t index);

  const Content& content_;
  const std::vector<EncodedInner>& inner_;
  const EncodeOptions& options_;
  Encoded& result_;
  Bytes payload_;
  std::set<const Kept*> written_notes_;
  std::vector<bool> asked_for_;                       ///< For each of `inner_`.
  std::set<std::string, std::less<>> padding_notes_;  ///< Those in which zeros mean nothing.
  std::map<std::string, std::size_t, std::less<>> layout_sizes_;  ///< See describes_layout().
};

}  // namespace tor
