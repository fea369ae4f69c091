#include "harness/jobs/survey/draft.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor::survey {
namespace {

struct DraftRow {
  std::string offset;
  std::string size;
  std::string type;
  std::string name;
  std::string value;
  std::string meaning;
};

/// A record whose first fields have fixed places. What lies between those is raw.
class DraftRecord {
 public:
  explicit DraftRecord(std::string heading) : heading_(std::move(heading)) {}

  const std::string& heading() const { return heading_; }

  /// The row at that place, which is the earlier one if it has one. Null if it is partly taken.
  DraftRow* place(const Word& where, const std::string& type, std::string name) {
    for (auto& [offset, field] : fixed_) {
      if (field.first.overlaps(where))
        return offset == where.offset && field.first.size == where.size ? &field.second : nullptr;
    }
    const auto has_name = [&](const auto& field) { return field.second.second.name == name; };
    if (name.ends_with('_') || std::ranges::any_of(fixed_, has_name))
      name += fmt::format("{}{:02x}", name.ends_with('_') ? "" : "_", where.offset);
    return &(fixed_[where.offset] = {where,
                                     {std::to_string(where.offset), std::to_string(where.size),
                                      type, name}})
                .second;
  }

  std::size_t fixed_end() const { return fixed_.empty() ? 0 : fixed_.rbegin()->second.first.end(); }

  /// Fills each gap before `end`.
  void close(std::size_t end) {
    std::vector<Word> gaps;
    std::size_t at = 0;
    for (const auto& [offset, field] : fixed_) {
      gaps.push_back({at, offset - at});
      at = field.first.end();
    }
    gaps.push_back({at, std::max(at, end) - at});
    for (const Word& gap : gaps) {
      if (gap.size > 0) place(gap, fmt::format("raw[{}]", gap.size), "unknown_");
    }
  }

  void append(DraftRow row) { later_.push_back(std::move(row)); }

  std::string text() const {
    std::string text = fmt::format(
        "\n## {}\n\n| Offset | Size | Type | Name | Value | Meaning | Confidence | Source "
        "|\n|---|---|---|---|---|---|---|---|\n",
        heading_);
    const auto add = [&](const DraftRow& row) {
      for (const std::string* cell :
           {&row.offset, &row.size, &row.type, &row.name, &row.value, &row.meaning})
        text += cell->empty() ? "| " : fmt::format("| {} ", *cell);
      text += "| guess | tor survey |\n";
    };
    for (const auto& [offset, field] : fixed_) add(field.second);
    std::ranges::for_each(later_, add);
    return text;
  }

 private:
  std::string heading_;
  std::map<std::size_t, std::pair<Word, DraftRow>> fixed_;
  std::vector<DraftRow> later_;
};

/// "name", "name + 4"
std::string sum_text(const std::string& name, std::int64_t more) {
  return more == 0 ? name : fmt::format("{} {} {}", name, more < 0 ? '-' : '+', std::abs(more));
}

class Drafter {
 public:
  Drafter(const Group& group, const Theory& theory, Detail detail)
      : group_(group),
        theory_(theory),
        detail_(detail),
        big_endian_(theory.big_endian.value_or(false)) {}

  std::string page(const std::string& name) {
    DraftRow& magic = *header_.place({0, group_.magic().size()},
                                     fmt::format("raw[{}]", group_.magic().size()), "magic");
    magic.value = constant_text(group_.magic());
    if (detail_ != Detail::magic) {
      name_words();
      add_traits(header_, theory_.header, group_.totals().smallest);
    }
    if (!add_tables() && !add_records()) add_rest();

    std::string text = fmt::format(
        "# {}: a draft\n\nDrafted by `tor survey` from {}. Every row is a guess, and `raw` is what "
        "it could not explain.\n",
        name, counted(group_.totals().entries, "entry", "entries"));
    if (big_endian_) text += "\nByte order: big\n";
    if (theory_.padding && theory_.padding->by_pack)
      text += fmt::format("\nPadded in packs to: {}\n", theory_.padding->multiple);
    text += header_.text();
    for (const DraftRecord& record : records_) text += record.text();
    return text;
  }

 private:
  bool is_usable(const Hypothesis& hypothesis, Detail least) const {
    return detail_ <= least && hypothesis.exceptions == 0;
  }

  std::string score_of(const Hypothesis& hypothesis) const {
    const std::uint64_t entries = group_.totals().entries;
    return fmt::format("{} of {}", entries - hypothesis.exceptions, entries);
  }

  std::string sentence_of(const Hypothesis& hypothesis) const {
    return fmt::format("In {}, {}.", score_of(hypothesis), hypothesis.describe()["text"].string());
  }

  DraftRow* number(DraftRecord& record, const Word& word, const std::string& name) const {
    return record.place(word, word.type(big_endian_), name);
  }

  /// Of a word that name_words() placed.
  std::string name_of(const Word& word) {
    const DraftRow* row = number(header_, word, "number_");
    return row != nullptr ? row->name : "";
  }

  void name_words() {
    const auto add = [&](const std::optional<Word>& word, const std::string& name,
                         const Hypothesis* about = nullptr) {
      if (!word || word->end() > group_.totals().smallest) return;
      DraftRow* row = number(header_, *word, name);
      if (row != nullptr && about != nullptr && row->meaning.empty())
        row->meaning = sentence_of(*about);
    };
    for (const OffsetTable& table : theory_.tables) {
      add(table.count, "count", table.pointer ? nullptr : &table);
      add(table.pointer, "table_offset", &table);
    }
    for (const Extent& extent : theory_.extents) {
      add(extent.count, extent.counts_records() ? "count" : "length", &extent);
      add(extent.stride.word ? extent.stride.word : extent.stated_by, "record_size");
      add(extent.header.word, "header_size");
    }
  }

  void add_traits(DraftRecord& record, const std::vector<Trait>& traits, std::uint64_t end) const {
    for (const Trait& trait : traits) {
      const bool is_text = trait.kind == Trait::Kind::text;
      if (trait.place.end() > end || (is_text && trait.exceptions > 0)) continue;
      const std::string type =
          trait.is_numeric() ? trait.place.type(big_endian_)
                             : fmt::format("{}[{}]", is_text ? "char" : "raw", trait.place.size);
      DraftRow* row = record.place(trait.place, type, trait.describe()["kind"].string() + '_');
      if (row == nullptr || trait.kind != Trait::Kind::constant) continue;
      row->value = (trait.exceptions > 0 ? "usually " : "") + trait.value();
      if (trait.exceptions > 0) row->meaning = fmt::format("In {}.", score_of(trait));
    }
  }

  DraftRecord& add_record(const std::string& heading) {
    const auto like = std::ranges::count_if(
        records_, [&](const DraftRecord& one) { return one.heading().starts_with(heading); });
    return records_.emplace_back(like == 0 ? heading : fmt::format("{}{}", heading, like + 1));
  }

  /// Null if the page is to leave its pieces raw.
  const PieceRule* rule_for(std::size_t table) const {
    const auto rule = std::ranges::find(theory_.pieces, table, &PieceRule::table_index);
    if (rule == theory_.pieces.end() || !is_usable(*rule, Detail::pieces) ||
        rule->table.from_table_end)
      return nullptr;
    return rule->kind != PieceRule::Kind::terminator || rule->only_at_end ? &*rule : nullptr;
  }

  void add_piece(DraftRecord& item, const PieceRule& rule) {
    DraftRecord& piece = add_record("Piece");
    item.append({"at offset", "", piece.heading(), "piece", "", sentence_of(rule)});
    if (rule.kind == PieceRule::Kind::length) {
      number(item, rule.length, "length");
      piece.append({"0", "", rule.nul_follows ? "char[length]" : "raw[length]",
                    rule.nul_follows ? "text" : "body"});
      if (rule.nul_follows) piece.append({"next", "1", "u8", "nul", "0"});
    } else if (rule.kind == PieceRule::Kind::string) {
      piece.close(rule.lead);
      piece.append({std::to_string(rule.lead), "", "cstr", "text"});
    } else {
      piece.append({"0", "", "raw[] until " + show_bytes(as_bytes(rule.terminator)), "body"});
    }
  }

  /// Returns the type of the array.
  std::string add_items(const OffsetTable& table, const PieceRule* rule) {
    DraftRecord& item = add_record("Item");
    number(item, table.offset, "offset");
    if (rule != nullptr) add_piece(item, *rule);
    item.close(table.record_size);
    return fmt::format("{}[{}]", item.heading(), name_of(*table.count));
  }

  void add_what_precedes(const OffsetTable& table) {
    header_.close(table.header_size);
    if (table.lead == 0) return;
    const std::string count = name_of(*table.count);
    header_.append({"next", "", fmt::format("u{}[{}]", 8 * table.lead, count), "values"});
    if (table.alignment == 1) return;
    // Unlike `pad`, this does not make a layout note of a filler that is not zeros.
    header_.append(table.lead == 2
                       ? DraftRow{"next", "",
                                  fmt::format("raw[2] if {}{} & 1",
                                              table.header_size % 4 == 0 ? "" : "not ", count),
                                  "filler"}
                       : DraftRow{"next", "", "pad 4", "filler"});
  }

  bool add_tables() {
    bool has_table = false;
    bool has_pieces = false;
    for (std::size_t index = 0; index < theory_.tables.size(); ++index) {
      const OffsetTable& table = theory_.tables[index];
      const PieceRule* const rule = rule_for(index);
      if (!is_usable(table, Detail::tables) || !table.count ||
          (table.pointer ? rule == nullptr : has_table))
        continue;
      if (!table.pointer) add_what_precedes(table);
      header_.close(0);
      header_.append({table.pointer ? "at " + name_of(*table.pointer) : "next", "",
                      add_items(table, rule),
                      index == 0 ? "items" : fmt::format("items_{}", index + 1)});
      if (table.has_end && !table.pointer)
        header_.append(
            {"next", std::to_string(table.offset.size), table.offset.type(big_endian_), "end"});
      has_table = true;
      has_pieces = has_pieces || rule != nullptr;
    }
    if (has_table && !has_pieces) {
      header_.append({"next", "rest", "raw[]", "rest"});
      derive_sizes();
    }
    return has_table;
  }

  bool add_records() {
    const auto extent = std::ranges::find_if(theory_.extents, &Extent::counts_records);
    if (extent == theory_.extents.end() || !is_usable(*extent, Detail::tables)) return false;
    DraftRecord& record = add_record("Record");
    if (extent->stride.word) {
      record.append({"0", name_of(*extent->stride.word), "raw[]", "body"});
    } else {
      add_traits(record, theory_.record, extent->stride.fixed);
      record.close(extent->stride.fixed);
    }
    header_.close(extent->header.fixed);
    header_.append({extent->header.word ? "at " + name_of(*extent->header.word)
                                        : std::to_string(header_.fixed_end()),
                    "", fmt::format("Record[{}]", name_of(extent->count)), "records"});
    add_padding(*extent);
    if (extent->padding == 0) derive_sizes();
    return true;
  }

  static bool is_plain_size(const Extent& extent) {
    return !extent.header.word && !extent.stride.word && extent.stride.fixed == 1;
  }

  /// For a page that reads each entry to its end.
  void derive_sizes(const Extent* except = nullptr) {
    for (const Extent& extent : theory_.extents) {
      if (detail_ > Detail::tables || &extent == except || !is_plain_size(extent) ||
          extent.padding > 0 || extent.count.end() > group_.totals().smallest)
        continue;
      if (DraftRow* row = number(header_, extent.count, "length")) {
        row->value = sum_text(extent.exceptions > 0 ? "usually size(entry)" : "size(entry)",
                              -static_cast<std::int64_t>(extent.header.fixed));
      }
    }
  }

  void add_padding(const Extent& extent) {
    if (extent.padding > 0 && !theory_.padding->by_pack)
      header_.append({"next", "", fmt::format("pad {}", extent.padding), "padding"});
  }

  /// A size that every entry bears out gives the length of the rest.
  void add_rest() {
    const bool is_text = theory_.text && is_usable(*theory_.text, Detail::header);
    const auto sized = std::ranges::find_if(theory_.extents, [&](const Extent& extent) {
      return is_usable(extent, Detail::tables) && is_plain_size(extent);
    });
    header_.close(is_text                          ? theory_.text->offset
                  : sized != theory_.extents.end() ? sized->header.fixed
                                                   : 0);
    const std::size_t start = header_.fixed_end();
    DraftRow rest{std::to_string(start), "rest", is_text ? "char[]" : "raw[]",
                  is_text ? "text" : "rest"};
    if (sized == theory_.extents.end()) {
      header_.append(rest);
      return derive_sizes();
    }
    rest.size =
        sum_text(name_of(sized->count), static_cast<std::int64_t>(sized->header.fixed - start));
    header_.append(rest);
    add_padding(*sized);
    if (sized->padding == 0) derive_sizes(&*sized);
  }

  const Group& group_;
  const Theory& theory_;
  Detail detail_;
  bool big_endian_;
  DraftRecord header_{"Header"};
  std::list<DraftRecord> records_;
};

}  // namespace

std::string draft_page(const std::string& name, const Group& group, const Theory& theory,
                       Detail detail) {
  return Drafter(group, theory, detail).page(name);
}

}  // namespace tor::survey
