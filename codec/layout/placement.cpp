#include "codec/layout/placement.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace tor::layout {
namespace {

/// The most zeros that are put before a piece to bring it to its offset.
constexpr Int longest_fill = 1 << 24;

/// Parting two pieces moves others, which can part them in turn. After so many rounds, all part.
constexpr int most_rounds = 8;

/// A piece or a gap, in the order of the file.
struct Stretch {
  enum class Side { before, itself, after };

  Int found_at = 0;
  Side side = Side::itself;  ///< A new piece lies beside one that was found.
  std::size_t piece = none;
  ByteSpan gap;
  std::size_t position = 0;
};

class Placer {
 public:
  Placer(std::deque<Piece>& pieces, const std::vector<Gap>& gaps, Solver& solver)
      : pieces_(pieces),
        gaps_(gaps),
        solver_(solver),
        leaders_(pieces.size()),
        previous_(pieces.size(), none) {
    std::map<std::pair<Int, std::size_t>, std::size_t> first_there;
    std::unordered_map<const Field*, std::size_t> last_of_field;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
      const Piece& piece = pieces[at];
      const bool shares = piece.found_at && !piece.bytes.empty();
      leaders_[at] =
          shares ? first_there.try_emplace({*piece.found_at, piece.bytes.size()}, at).first->second
                 : at;
      if (const auto last = last_of_field.find(piece.place.field); last != last_of_field.end())
        previous_[at] = last->second;
      if (!stays_put(piece)) last_of_field[piece.place.field] = at;
    }
  }

  void run(Encoder& out) {
    for (int round = 1;; ++round) {
      solver_.begin_placing();
      solver_.fill_in(lay_out());
      if (!part_unequal(round >= most_rounds)) break;
    }
    solver_.check();
    write(out);
  }

 private:
  /// An empty piece keeps its offset, whatever that is.
  static bool stays_put(const Piece& piece) { return piece.bytes.empty() && piece.found_at; }

  /// Of the unequal pieces that name one place, the one that lay there: a line that was copied to
  /// make a new one is the further from its neighbour.
  std::map<Int, std::size_t> find_owners() const {
    const auto distance = [&](std::size_t at) {
      const std::optional<Int> before = previous_[at] == none ? 0 : pieces_[previous_[at]].found_at;
      return at == 0                                   ? -1
             : before && before < pieces_[at].found_at ? *pieces_[at].found_at - *before
                                                       : Int{1} << 100;
    };
    std::map<Int, std::size_t> owners;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      const Piece& piece = pieces_[at];
      if (leaders_[at] != at || piece.bytes.empty() || !piece.found_at || *piece.found_at < 0)
        continue;
      std::size_t& owner = owners.try_emplace(*piece.found_at, at).first->second;
      if (distance(at) < distance(owner)) owner = at;
    }
    return owners;
  }

  void put_in_order() {
    using Side = Stretch::Side;
    std::vector<std::optional<Stretch>> own(pieces_.size());
    for (const auto& [found_at, piece] : find_owners())
      own[piece] = {found_at, Side::itself, piece};
    std::unordered_map<const Field*, Int> first_of_field;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      if (own[at]) first_of_field.try_emplace(pieces_[at].place.field, own[at]->found_at);
    }
    order_.clear();
    for (const Gap& gap : gaps_) order_.push_back({gap.found_at, Side::itself, none, gap.bytes});
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      if (leaders_[at] != at || stays_put(pieces_[at])) continue;
      if (!own[at] && previous_[at] != none) {
        own[at] = own[leaders_[previous_[at]]];
        if (own[at]->side == Side::itself) own[at]->side = Side::after;
      } else if (const auto first = first_of_field.find(pieces_[at].place.field); !own[at]) {
        own[at] = first != first_of_field.end() ? Stretch{first->second, Side::before}
                                                : Stretch{Int{1} << 100};
      }
      own[at]->piece = at;
      order_.push_back(*own[at]);
    }
    std::ranges::stable_sort(order_, {}, [](const Stretch& one) {
      return std::tuple(one.piece != 0, one.found_at, one.side);
    });
  }

  /// The first place from `least` at which its pads are right and its offset can be written.
  std::optional<Int> first_fit(const Piece& piece, Int least) {
    const Int alignment{piece.alignment};
    Int position = least;
    for (std::size_t tries = 0; tries <= piece.alignment && position - least <= longest_fill;
         ++tries) {
      position += ((piece.found_at.value_or(0) - position) % alignment + alignment) % alignment;
      const Int further = solver_.distance_to_writable(piece, position);
      if (further == 0) return position;
      position += std::min(further, 2 * longest_fill);
    }
    return std::nullopt;
  }

  /// `spare` bytes before `end` are zeros of a gap, and give way if the piece cannot follow them.
  Int position_of(const Piece& piece, Int end, Int spare) {
    const std::optional<Int> required = solver_.required_position(piece);
    if (!required) {
      std::optional<Int> fit = first_fit(piece, end);
      if (fit != end) fit = first_fit(piece, end - spare);
      if (!fit)
        piece.place.reject(
            fmt::format("{} can give no offset after {}", piece.place.field->at.text, end));
      return *fit;
    }
    if (*required < end - spare || *required > end + longest_fill ||
        (*required - piece.found_at.value_or(0)) % piece.alignment != 0) {
      piece.place.reject(
          fmt::format("it must lie at {}, which is {}, but what comes before it ends at {}",
                      piece.place.field->at.text, *required, end - spare));
    }
    return *required;
  }

  Int lay_out() {
    put_in_order();
    for (Piece& piece : pieces_) piece.position = stays_put(piece) ? piece.found_at : std::nullopt;
    std::vector<std::vector<std::size_t>> followers(pieces_.size());
    for (std::size_t at = 0; at < pieces_.size(); ++at) followers[leaders_[at]].push_back(at);
    std::size_t end = 0;
    Stretch* last = nullptr;
    for (Stretch& stretch : order_) {
      stretch.position = end;
      if (stretch.piece != none && stretch.piece != 0) {
        const std::size_t spare =
            last == nullptr ? 0 : last->gap.size() - length_without_zeros(last->gap);
        stretch.position =
            static_cast<std::size_t>(position_of(pieces_[stretch.piece], end, spare));
        if (last != nullptr && stretch.position < end)
          last->gap = last->gap.first(stretch.position - last->position);
      }
      end = stretch.position +
            (stretch.piece == none ? stretch.gap.size() : pieces_[stretch.piece].bytes.size());
      if (stretch.piece != none) {
        for (const std::size_t sharer : followers[stretch.piece])
          pieces_[sharer].position = stretch.position;
      }
      last = &stretch;
    }
    return length_ = end;
  }

  /// Pieces that coincided stay shared while they are equal. Returns whether any no longer are.
  bool part_unequal(bool all) {
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> new_leaders;
    bool parted = false;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      const std::size_t leader = leaders_[at];
      if (leader == at || (!all && pieces_[at].bytes == pieces_[leader].bytes)) continue;
      leaders_[at] =
          all ? at
              : new_leaders.try_emplace({leader, as_text(pieces_[at].bytes)}, at).first->second;
      parted = true;
    }
    return parted;
  }

  void write(Encoder& out) {
    Bytes& bytes = out.buffer();
    for (const Stretch& stretch : order_) {
      out.zeros(stretch.position - bytes.size());
      if (stretch.piece == none) {
        out.bytes(stretch.gap, Use::carried);
        continue;
      }
      Piece& piece = pieces_[stretch.piece];
      if (stretch.piece == 0) {
        bytes = std::move(piece.bytes);
        bytes.reserve(length_);
      } else {
        bytes.append(std::exchange(piece.bytes, {}));
      }
      out.count(piece.tally);
      out.count_inner(piece.inner_bytes);
    }
  }

  std::deque<Piece>& pieces_;
  const std::vector<Gap>& gaps_;
  Solver& solver_;
  std::vector<std::size_t> leaders_;   ///< For each piece, the first that shares its bytes.
  std::vector<std::size_t> previous_;  ///< The piece of the row before it.
  std::vector<Stretch> order_;
  std::size_t length_ = 0;
};

}  // namespace

void place_pieces(std::deque<Piece>& pieces, const std::vector<Gap>& gaps, Solver& solver,
                  Encoder& out) {
  Placer(pieces, gaps, solver).run(out);
}

}  // namespace tor::layout
