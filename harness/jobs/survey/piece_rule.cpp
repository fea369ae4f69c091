#include "harness/jobs/survey/piece_rule.hpp"

#include <fmt/format.h>

namespace tor::survey {
namespace {

struct Piece {
  std::uint64_t record = 0;  ///< Where its offset's record lies.
  std::uint64_t start = 0;
  std::uint64_t room = 0;  ///< Up to the next piece, or to the end of the entry.
  bool is_last = false;
};

/// Whether the table holds, and each piece that has bytes of its own passes.
template <class Test>
bool every_piece(const OffsetTable& table, const Specimen& specimen, const Test& test) {
  if (!table.holds(specimen)) return false;
  const OffsetTable::Place place = *table.place_in(specimen);
  for (std::uint64_t index = 0; index < place.count; ++index) {
    const bool is_last = index + 1 == place.count;
    const auto start = table.piece_start(specimen, place, index);
    const auto next = is_last ? specimen.size : table.piece_start(specimen, place, index + 1);
    if (!start || !next || *next > specimen.start.size()) break;
    if (*next > *start &&
        !test(Piece{place.start + index * table.record_size, *start, *next - *start, is_last}))
      return false;
  }
  return true;
}

/// The last piece is followed by the entry's padding.
std::string_view content_of(const Specimen& specimen, const Piece& piece) {
  const ByteSpan bytes = specimen.start.subspan(piece.start, piece.room);
  return as_text(piece.is_last ? bytes.first(length_without_zeros(bytes)) : bytes);
}

/// The rules to try on a table, the most telling first.
std::vector<PieceRule> rules_for(const OffsetTable& table, const Specimens& specimens) {
  constexpr std::size_t longest_lead = 8;
  std::vector<PieceRule> rules;
  const auto add = [&](PieceRule::Kind kind) -> PieceRule& {
    PieceRule& rule = rules.emplace_back();
    rule.table = table;
    rule.kind = kind;
    return rule;
  };
  for (const bool nul_follows : {true, false}) {
    for (Word length = {0, table.offset.size, table.offset.big_endian};
         length.end() <= table.record_size; length.offset += length.size) {
      if (length.overlaps(table.offset)) continue;
      add(PieceRule::Kind::length).length = length;
      rules.back().nul_follows = nul_follows;
    }
  }
  for (std::size_t lead = 0; lead <= longest_lead; ++lead) add(PieceRule::Kind::string).lead = lead;
  std::string ending;
  for (const Specimen& one : specimens.all) {
    every_piece(table, one, [&](const Piece& piece) {
      if (ending.empty() && !piece.is_last && piece.room >= 2)
        ending = content_of(one, piece).substr(piece.room - 2);
      return ending.empty();
    });
  }
  for (; !ending.empty() && ending.back() != '\0'; ending.erase(0, 1)) {
    for (const bool only_at_end : {true, false}) {
      add(PieceRule::Kind::terminator).terminator = ending;
      rules.back().only_at_end = only_at_end;
    }
  }
  return rules;
}

/// Any rule fits a few pieces, and a length of 0 or an empty string fits any short one.
bool explains_enough(const PieceRule& rule, const Specimens& specimens) {
  constexpr std::uint64_t least_pieces = 4;
  std::uint64_t pieces = 0;
  std::uint64_t room = 0;
  std::uint64_t explained = 0;
  for (const Specimen& one : specimens.all) {
    if (!rule.holds(one)) continue;
    every_piece(rule.table, one, [&](const Piece& piece) {
      if (piece.is_last) return true;
      ++pieces;
      room += piece.room;
      explained += rule.kind == PieceRule::Kind::length
                       ? rule.length.in(one.start, piece.record).value_or(0)
                   : rule.kind == PieceRule::Kind::string
                       ? content_of(one, piece).find('\0', rule.lead) - rule.lead
                       : piece.room;
      return true;
    });
  }
  return pieces >= least_pieces && 2 * explained >= room && explained >= 2 * pieces;
}

}  // namespace

bool PieceRule::holds(const Specimen& specimen) const {
  constexpr std::uint64_t longest_gap = 16;
  return every_piece(table, specimen, [&](const Piece& piece) {
    const std::string_view bytes = as_text(specimen.start.subspan(piece.start, piece.room));
    if (kind == Kind::length) {
      const std::uint64_t size = length.in(specimen.start, piece.record).value_or(piece.room + 1);
      return size <= piece.room && (piece.is_last || piece.room - size <= longest_gap) &&
             (!nul_follows || (size < piece.room && bytes[size] == '\0'));
    }
    if (kind == Kind::string) {
      const std::size_t nul = bytes.find('\0', lead);
      return nul != bytes.npos && (piece.is_last || all_zero(as_bytes(bytes.substr(nul))));
    }
    const std::string_view content = content_of(specimen, piece);
    return content.ends_with(terminator) &&
           (!only_at_end || piece.is_last ||
            content.find(terminator) == content.size() - terminator.size());
  });
}

Json PieceRule::describe() const {
  std::string text = table.pointer ? fmt::format("each piece of the table that {} points to ",
                                                 table.pointer->text())
                                   : "each piece ";
  if (kind == Kind::length) {
    text += fmt::format("has its length in {} of its record{}", length.text(),
                        nul_follows ? ", and is text that a NUL follows" : "");
  } else if (kind == Kind::string) {
    text +=
        fmt::format("is {}text up to a NUL", lead > 0 ? fmt::format("{} bytes, then ", lead) : "");
  } else {
    text += "ends with " + show_bytes(as_bytes(terminator));
  }
  return Json::Object{{"kind", kind == Kind::string || nul_follows ? "text" : "pieces"},
                      {"text", text}};
}

std::vector<PieceRule> propose_piece_rules(const Specimens& specimens,
                                           const std::vector<OffsetTable>& tables) {
  std::vector<PieceRule> found;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    std::optional<PieceRule> best;
    std::size_t best_support = 0;
    for (const PieceRule& rule : rules_for(tables[index], specimens)) {
      const std::size_t support =
          specimens.support([&](const Specimen& one) { return rule.holds(one); });
      if (support <= best_support || (best && rule.kind != best->kind) ||
          !explains_enough(rule, specimens))
        continue;
      best = rule;
      best->table_index = index;
      best_support = support;
    }
    if (best) found.push_back(*best);
  }
  return found;
}

}  // namespace tor::survey
