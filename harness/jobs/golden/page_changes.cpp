#include "harness/jobs/golden/page_changes.hpp"

#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "harness/diff/align.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/jobs/golden/page_meaning.hpp"

namespace tor {
namespace {

constexpr std::size_t unpaired = Pairing::none;

/// By old name. One name can be renamed in several tables.
using Renames = std::multimap<std::string, std::string, std::less<>>;

/// "0x0A" and "10" are the same cell.
std::string plain_cell(std::string_view cell) {
  const std::optional<std::uint64_t> number = parse_number(cell);
  return number ? std::to_string(*number) : std::string(cell);
}

bool ends_word(std::string_view text, std::size_t length) {
  return length == text.size() || !is_identifier(std::string{'_', text[length]});
}

/// Whether `now` is `before`, but for whole words that were renamed.
bool only_follows(std::string_view before, std::string_view now, const Renames& renames) {
  while (before != now) {
    if (before.empty() || now.empty()) return false;
    std::size_t length = 1;
    if (!ends_word(before, 0)) {
      while (!ends_word(before, length)) ++length;
    }
    // A heading can be several words, so each name that starts with this one is tried.
    const std::string_view word = before.substr(0, length);
    auto rename = renames.lower_bound(word);
    for (; rename != renames.end() && rename->first.starts_with(word); ++rename) {
      const auto& [old_name, new_name] = *rename;
      if (before.starts_with(old_name) && ends_word(before, old_name.size()) &&
          now.starts_with(new_name) && ends_word(now, new_name.size())) {
        break;
      }
    }
    const bool renamed = rename != renames.end() && rename->first.starts_with(word);
    if (!renamed && !now.starts_with(word)) return false;
    before.remove_prefix(renamed ? rename->first.size() : length);
    now.remove_prefix(renamed ? rename->second.size() : length);
  }
  return true;
}

/// The row of each value that a column has just once.
std::map<std::string, std::size_t> unique_cells(const TableRecord& table, std::string_view column) {
  std::map<std::string, std::size_t> rows;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const auto [known, added] = rows.emplace(plain_cell(table.cell(row, column)), row);
    if (!added || known->first.empty()) known->second = unpaired;
  }
  std::erase_if(rows, [](const auto& cell) { return cell.second == unpaired; });
  return rows;
}

std::string_view value_in(const PageSettings& settings, std::string_view label) {
  const auto found = settings.find(label);
  return found == settings.end() ? "nothing" : std::string_view(found->second.value);
}

/// What holds for a table unless a record around it says otherwise.
std::string_view byte_order_of(const TableRecord& table) {
  for (const PageSettings* settings : {&table.settings, &table.page_settings}) {
    if (settings->contains(setting::byte_order)) return value_in(*settings, setting::byte_order);
  }
  return table.big_endian ? "big" : "little";
}

/// A table as it was and as it is, with their rows paired.
class TablePair {
 public:
  TablePair(const std::string& page, const TableRecord& before, const TableRecord& now,
            const Spec& spec)
      : spec_(spec), page_(page), before_(before), now_(now), columns_(now.columns) {
    for (const std::string& column : before.columns) {
      if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    }
    for (const char* column : {"Field", "Name"}) {
      if (std::ranges::count(columns_, column) > 0) name_column_ = column;
    }
    old_names_ = unique_cells(before, name_column_);
    names_ = unique_cells(now, name_column_);
    pair_rows();
  }

  void add_renames(Renames& renames) const {
    if (is_retitled()) renames.emplace(before_.heading, now_.heading);
    for (std::size_t row = 0; row < partners_.size(); ++row) {
      if (is_renamed(row)) renames.emplace(old_name(row), now_.cell(partners_[row], name_column_));
    }
  }

  void add_changes(const Renames& renames, std::vector<PageChange>& changes) const {
    add_changes_of_whole(renames, changes);
    std::vector<bool> accounted(now_.rows.size());
    for (std::size_t row = 0; row < partners_.size(); ++row) {
      const std::size_t partner = partners_[row];
      const std::size_t target = moved_to(row);
      if (target != unpaired) {
        accounted[target] = true;
        changes.push_back(move_of(row, target));
      } else if (partner == unpaired) {
        changes.push_back(change(unpaired, label(before_, row) + " was removed"));
        changes.back().detail = row_text(before_, row);
        if (is_record() || is_alphabet() || name_column_ == "Field")
          changes.back().redefined_table = now_.source;
      } else if (is_renamed(row)) {
        changes.push_back(change(partner, place(before_, row) + " was renamed"));
        mark_rename(changes.back(), old_name(row), now_.cell(partner, name_column_));
      }
      if (partner == unpaired) continue;
      accounted[partner] = true;
      add_edits(row, target != unpaired || is_renamed(row), renames, changes);
    }
    for (std::size_t row = 0; row < accounted.size(); ++row) {
      if (accounted[row]) continue;
      changes.push_back(change(row, label(now_, row) + " was added"));
      changes.back().detail = row_text(now_, row);
      if (is_alphabet()) changes.back().redefined_table = now_.source;
    }
  }

 private:
  bool is_record() const { return now_.kind == "record"; }
  bool is_alphabet() const { return now_.kind == "alphabet"; }

  /// Version 1 recorded no origin, and could name no encoding. It meant only the bytes of a text.
  bool knew_encodings() const { return before_.origin.has_value(); }

  bool is_retitled() const { return !equal_any_case(before_.heading, now_.heading); }
  std::string_view old_name(std::size_t row) const { return before_.cell(row, name_column_); }

  /// In an alphabet "01" is not "1", and "a" is not "A".
  std::string compared(std::string_view cell) const {
    return is_alphabet() ? std::string(cell) : plain_cell(cell);
  }

  std::uint64_t hash_of(const TableRecord& table, std::size_t row, bool name, bool rest) const {
    std::uint64_t hash = 0;
    for (const std::string& column : columns_) {
      if (column == name_column_ ? name : rest)
        hash = mix_hash(hash, std::hash<std::string>()(compared(table.cell(row, column))));
    }
    return hash;
  }

  /// By their first cell if that is a key, and otherwise by their order, as the fields of a record.
  void pair_rows() {
    partners_.assign(before_.rows.size(), unpaired);
    const auto old_keys = unique_cells(before_, columns_.front());
    const auto keys = unique_cells(now_, columns_.front());
    if (!is_record() && !name_column_.empty() && old_keys.size() == before_.rows.size() &&
        keys.size() == now_.rows.size()) {
      for (const auto& [key, row] : old_keys) {
        if (const auto found = keys.find(key); found != keys.end()) partners_[row] = found->second;
      }
      return;
    }
    const auto hashes = [&](const TableRecord& table) {
      std::vector<std::vector<std::uint64_t>> ways(4);
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const std::uint64_t first = std::hash<std::string>()(plain_cell(table.rows[row].front()));
        ways[0].push_back(hash_of(table, row, true, true));
        ways[1].push_back(hash_of(table, row, false, true));
        ways[2].push_back(name_column_.empty() ? first : hash_of(table, row, true, false));
        ways[3].push_back(name_column_.empty() ? 0 : first);
      }
      return ways;
    };
    std::vector<bool> old_differs(before_.rows.size());
    std::vector<bool> differs(now_.rows.size());
    for (const auto [row, partner] : pair_up(hashes(before_), hashes(now_))) {
      if (partner != unpaired) differs[partner] = true;
      if (row == unpaired) continue;
      old_differs[row] = true;
      partners_[row] = partner;
    }
    for (std::size_t row = 0, next = 0; row < partners_.size(); ++row) {
      if (old_differs[row]) continue;
      while (differs.at(next)) ++next;
      partners_[row] = next++;
    }
  }

  /// The other row that has its name today, if one has.
  std::size_t moved_to(std::size_t row) const {
    const std::string name = plain_cell(old_name(row));
    const auto found = names_.find(name);
    if (!old_names_.contains(name) || found == names_.end() || found->second == partners_[row])
      return unpaired;
    // Order alone says nothing of a row whose first cell is its number or offset.
    const bool only_listed_elsewhere =
        hash_of(before_, row, true, true) == hash_of(now_, found->second, true, true) &&
        (!is_record() || parse_number(before_.rows[row].front()));
    return only_listed_elsewhere ? unpaired : found->second;
  }

  bool is_renamed(std::size_t row) const {
    return partners_[row] != unpaired && !old_name(row).empty() &&
           !now_.cell(partners_[row], name_column_).empty() &&
           old_name(row) != now_.cell(partners_[row], name_column_) && moved_to(row) == unpaired;
  }

  std::string within() const { return now_.heading.empty() ? "" : " of " + now_.heading; }

  /// "opcode 0x32", "offset 0x02 of Row", "row 3 of Chunk"
  std::string place(const TableRecord& table, std::size_t row) const {
    const std::string& first = table.rows[row].front();
    const bool is_ambiguous =
        std::ranges::count(table.rows, first, [](const auto& cells) { return cells.front(); }) > 1;
    if (is_ambiguous || (is_record() && !parse_number(first)))
      return fmt::format("row {}{}", row + 1, within());
    const char* const quote = first.find(' ') != first.npos && !first.starts_with('"') ? "\"" : "";
    return fmt::format("{} {}{}{}{}", lower(columns_.front()), quote, excerpt(first, 80), quote,
                       within());
  }

  /// The same, but a field goes by its name.
  std::string label(const TableRecord& table, std::size_t row) const {
    const std::string_view name = table.cell(row, name_column_);
    return is_record() && !name.empty() ? fmt::format("field {}{}", name, within())
                                        : place(table, row);
  }

  static std::string row_text(const TableRecord& table, std::size_t row) {
    return excerpt(trim(join(table.rows[row], " ")), 200);
  }

  PageChange change(std::size_t row, std::string what) const {
    const PageTable& source = *now_.source;
    return {.page = page_,
            .what = std::move(what),
            .shapes_rows = now_.shapes_rows,
            .file = source.file,
            .line = row == unpaired ? source.line : source.rows[row].line};
  }

  static void mark_rename(PageChange& change, std::string_view from, std::string_view to) {
    change.kind = PageChange::Kind::renamed;
    change.old_name = from;
    change.new_name = to;
    change.detail = fmt::format("{} -> {}", from, to);
  }

  PageChange move_of(std::size_t row, std::size_t target) const {
    std::string from = place(before_, row);
    from.resize(from.size() - within().size());
    PageChange move = change(target, fmt::format("the name {} moved from {} to {}", old_name(row),
                                                 from, place(now_, target)));
    move.kind = PageChange::Kind::moved;
    move.old_name = old_name(row);
    return move;
  }

  void add_changes_of_whole(const Renames& renames, std::vector<PageChange>& changes) const {
    const std::string table =
        fmt::format("the table {}", before_.heading.empty() ? before_.kind : before_.heading);
    if (is_retitled()) {
      changes.push_back(change(unpaired, table + " was renamed"));
      mark_rename(changes.back(), before_.heading, now_.heading);
    }
    const auto add = [&](std::string_view what, bool redefines) {
      changes.push_back(change(unpaired, fmt::format("{} changed {}", table, what)));
      if (redefines) changes.back().redefined_table = now_.source;
    };
    // Version 1 recorded a table's byte order, but not which paragraph gave it.
    const bool has_order = before_.settings.contains(setting::byte_order);
    if (is_layout_table(*now_.source) &&
        (changes_meaning({}, byte_order_of(before_), byte_order_of(now_)) ||
         (has_order && !now_.settings.contains(setting::byte_order)))) {
      add("its byte order", true);
    }
    for (const auto settings : {&TableRecord::settings, &TableRecord::page_settings}) {
      for (const std::string_view label :
           {setting::bit_order, setting::encoding, setting::takes, setting::otherwise}) {
        // Under any other table, a paragraph that starts so is prose.
        if (label == setting::otherwise && !is_alphabet()) continue;
        const std::string_view was = value_in(before_.*settings, label);
        const std::string_view is = value_in(now_.*settings, label);
        if (!changes_meaning({}, was, is) || only_follows(was, is, renames)) continue;
        add(fmt::format("its {}\"{}\"", settings == &TableRecord::settings ? "" : "page's ", label),
            label != setting::encoding || knew_encodings());
        changes.back().detail = show_change(was, is);
      }
    }
    if (before_.padded_to != now_.padded_to) add("its padding in packs", true);
    // Where a number names each row, their order means nothing. Elsewhere it can be a load order.
    std::vector<std::size_t> order = partners_;
    std::erase(order, unpaired);
    if (!std::ranges::is_sorted(order) && name_column_ != "Name")
      add("the order of its rows", name_column_ == "Field");
  }

  void add_edits(std::size_t row, bool name_is_told, const Renames& renames,
                 std::vector<PageChange>& changes) const {
    std::vector<std::string> columns;
    std::vector<std::string> details;
    bool redefines = false;
    for (const std::string& column : columns_) {
      const std::string_view before = before_.cell(row, column);
      const std::string_view now = now_.cell(partners_[row], column);
      if ((column == name_column_ && name_is_told) || compared(before) == compared(now) ||
          (!is_alphabet() && only_follows(before, now, renames))) {
        continue;
      }
      redefines = redefines || (is_alphabet() && column == "Text") ||
                  (column != name_column_ && changes_meaning(column, before, now) &&
                   (column != "Type" || !only_names_numbers(before, now, spec_)) &&
                   (knew_encodings() || !now.starts_with(fmt::format("{} in ", before))));
      columns.push_back(lower(column));
      details.push_back(
          show_change(before.empty() ? "nothing" : before, now.empty() ? "nothing" : now));
    }
    if (columns.empty()) return;
    changes.push_back(change(partners_[row], fmt::format("{} changed its {}", label(before_, row),
                                                         join(columns, " and "))));
    changes.back().detail = join(details, ", ");
    if (!redefines || !now_.shapes_rows) return;
    changes.back().redefined_table = now_.source;
    // A record is read as a whole: even a field that is absent has its condition tested.
    if (!is_record() && !is_alphabet())
      changes.back().redefined_row = &now_.source->rows[partners_[row]];
  }

  const Spec& spec_;
  const std::string& page_;
  const TableRecord& before_;
  const TableRecord& now_;
  std::vector<std::string> columns_;
  std::string name_column_;  ///< Empty if the rows have no names.
  std::map<std::string, std::size_t> old_names_;
  std::map<std::string, std::size_t> names_;
  std::vector<std::size_t> partners_;  ///< For each old row, today's.
};

/// For each old table, today's. One whose heading is gone pairs with a new one of its shape.
std::vector<std::size_t> pair_tables(const PageRecord& before, const PageRecord& now) {
  std::vector<std::size_t> partners(before.tables.size(), unpaired);
  std::vector<bool> taken(now.tables.size());
  for (const bool by_heading : {true, false}) {
    for (std::size_t old = 0; old < partners.size(); ++old) {
      const TableRecord& table = before.tables[old];
      for (std::size_t at = 0; at < taken.size() && partners[old] == unpaired; ++at) {
        const TableRecord& other = now.tables[at];
        if (taken[at] || other.kind != table.kind ||
            !(by_heading ? equal_any_case(other.heading, table.heading)
                         : other.rows.size() == table.rows.size())) {
          continue;
        }
        partners[old] = at;
        taken[at] = true;
      }
    }
  }
  return partners;
}

PageChange whole_table(const std::string& page, const TableRecord& table, std::string_view how) {
  return {.page = page,
          .what = fmt::format("the {} table{}{} was {}", table.kind,
                              table.heading.empty() ? "" : " ", table.heading, how),
          .detail = counted(table.rows.size(), "row"),
          .shapes_rows = table.shapes_rows};
}

}  // namespace

std::string PageChange::text() const {
  return fmt::format("{}.md: {}{}{}", page, what, detail.empty() ? "" : ": ", detail);
}

Json PageChange::json() const {
  Json json = Json::Object{{"page", page},
                           {"kind", kind == Kind::moved         ? "moved"
                                    : kind == Kind::renamed     ? "renamed"
                                    : kind == Kind::passed_over ? "passed_over"
                                                                : "edited"},
                           {"message", what}};
  if (!detail.empty()) json.set("detail", detail);
  if (!file.empty()) json.set("file", file).set("line", line);
  return json;
}

std::vector<PageChange> changes_since(const PageRecord& before, const Workspace& workspace) {
  const Spec& spec = workspace.registry->spec();
  if (std::ranges::count(spec.pages(), before.page) == 0)
    return {{.page = before.page,
             .what = workspace.partly_read_pages.contains(before.page)
                         ? "the page is passed over; a warning says why"
                         : "the page is not loaded; --docs names its folder"}};
  const PageRecord now = PageRecord::of(spec, before.page, before.codec_only);
  const std::vector<std::size_t> partners = pair_tables(before, now);
  std::vector<PageChange> changes;
  std::vector<TablePair> pairs;
  Renames renames;
  for (std::size_t old = 0; old < partners.size(); ++old) {
    const TableRecord& table = before.tables[old];
    const TableRecord* partner = partners[old] == unpaired ? nullptr : &now.tables[partners[old]];
    if (std::string why = why_passed_over(workspace, before.page, table, partner); !why.empty()) {
      PageChange& lost = changes.emplace_back(whole_table(before.page, table, "passed over"));
      lost.kind = PageChange::Kind::passed_over;
      lost.detail = std::move(why);
    } else if (partner == nullptr) {
      changes.push_back(whole_table(before.page, table, "removed"));
    } else {
      pairs.emplace_back(before.page, table, *partner, spec).add_renames(renames);
    }
  }
  for (const TablePair& pair : pairs) pair.add_changes(renames, changes);
  const std::set<std::size_t> paired(partners.begin(), partners.end());
  for (std::size_t at = 0; at < now.tables.size(); ++at) {
    if (paired.contains(at)) continue;
    PageChange& added = changes.emplace_back(whole_table(before.page, now.tables[at], "added"));
    added.file = now.tables[at].source->file;
    added.line = now.tables[at].source->line;
  }
  return changes;
}

}  // namespace tor
