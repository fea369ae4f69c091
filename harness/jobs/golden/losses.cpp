#include "harness/jobs/golden/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "codec/base/text.hpp"
#include "harness/jobs/golden/guards.hpp"

namespace tor {
namespace {

using LayerIndex = decltype(FileRecord().index());

LayerIndex layers_of_file(const GoldenSet& set, const std::string& name) {
  const auto found = set.records.find(name);
  return found != set.records.end() ? found->second.index() : LayerIndex();
}

const LayerRecord* at_place_of(const LayerRecord& layer, const LayerIndex& index) {
  const auto found = index.find({layer.entry, layer.layer});
  return found != index.end() ? found->second : nullptr;
}

std::size_t field_count(const GoldenSet& set, const LayerRecord& layer) {
  std::size_t count = 0;
  for (const TableNaming& table : set.tables.namings.at(*layer.naming))
    count += table.fields.size();
  return count;
}

/// How many rows of the layer's pages have a type of raw bytes.
std::size_t raw_row_count(const GoldenSet& set, const LayerRecord& layer) {
  std::size_t count = 0;
  for (const PageRecord* page : set.tables.pages_of(layer)) {
    for (const TableRecord& table : page->tables) {
      for (std::size_t row = 0; row < table.rows.size(); ++row)
        count += table.cell(row, "Type").starts_with("raw[") ? 1 : 0;
    }
  }
  return count;
}

/// Sets each layer of the old set against the new set.
class LossFinder {
 public:
  LossFinder(const GoldenSet& before, const GoldenSet& after, std::vector<Problem>& guards)
      : before_(before), after_(after), guards_(guards) {}

  void run() {
    for (const auto& [name, record] : after_.records) note_arrivals(name, record);
    for (const auto& [name, record] : before_.records) check_file(name, record);
  }

 private:
  bool has_same_source(const std::string& name) const {
    const auto old = before_.lock.find(name);
    const auto now = after_.lock.find(name);
    return old != before_.lock.end() && now != after_.lock.end() && old->second == now->second;
  }

  /// A layer that is new at its place may be an old one that has moved, as when a file is renamed.
  void note_arrivals(const std::string& name, const FileRecord& record) {
    const LayerIndex old_layers = layers_of_file(before_, name);
    for (const LayerRecord& layer : record.layers) {
      const LayerRecord* old = at_place_of(layer, old_layers);
      if (old != nullptr && old->format == layer.format) continue;
      arrived_.emplace(std::tuple(layer.format, layer.bytes, layer.is_refused()), &layer);
      if (!layer.is_refused()) ++arrived_in_file_[{name, layer.format}];
    }
  }

  /// Null if `old` is nowhere else either. Each arrival stands for one old layer.
  const LayerRecord* take_moved(const LayerRecord& old) {
    for (const bool refused : {old.is_refused(), false}) {
      if (const auto moved = arrived_.extract({old.format, old.bytes, refused}))
        return moved.mapped();
    }
    return nullptr;
  }

  /// For two readings of the same bytes.
  bool decodes_less(const LayerRecord& old, const LayerRecord& now) const {
    if (!now.decoded || old.is_refused()) return false;
    if (old.decoded) return *now.decoded < *old.decoded;
    // Without the old count it shows only as other rows, with fewer fields or more raw ones.
    if (old.rows.whole == now.rows.whole || !old.naming || !now.naming) return false;
    const std::size_t old_fields = field_count(before_, old);
    const std::size_t fields = field_count(after_, now);
    return fields < old_fields ||
           (fields == old_fields && raw_row_count(after_, now) > raw_row_count(before_, old));
  }

  /// Returns the layers that are newly refused.
  std::vector<const LayerRecord*> guard_refusals(const std::string& name,
                                                 const FileRecord& record) {
    std::vector<const LayerRecord*> refused;
    const auto renewed = after_.records.find(name);
    if (renewed == after_.records.end() || record.layers.empty()) return refused;
    const LayerIndex old_layers = record.index();
    for (const LayerRecord& layer : renewed->second.layers) {
      if (!layer.is_refused()) continue;
      const LayerRecord* old = at_place_of(layer, old_layers);
      if (old != nullptr ? old->is_refused() : record.layers.front().verdict != "identical")
        continue;
      refused.push_back(&layer);
      guards_.push_back(accept_guard::new_refusal.raise(
          name + layer.entry,
          fmt::format("{} rebuilt when it was accepted, and is now refused by {}",
                      old != nullptr ? "it" : "its file", layer.rule)));
    }
    return refused;
  }

  void check_file(const std::string& name, const FileRecord& record) {
    std::map<std::string, const LayerRecord*> refused;
    for (const LayerRecord* layer : guard_refusals(name, record))
      refused.emplace(layer->entry, layer);
    const LayerIndex layers = layers_of_file(after_, name);
    const bool same_source = has_same_source(name);
    std::map<std::string, std::size_t> lost;
    for (const LayerRecord& old : record.layers) {
      if (old.is_carried() || lies_in_any(old, refused)) continue;
      const LayerRecord* now = at_place_of(old, layers);
      bool same_bytes = same_source || (now != nullptr && now->bytes == old.bytes);
      if (now == nullptr || now->format != old.format) {
        if (const LayerRecord* moved = take_moved(old)) {
          now = moved;
          same_bytes = true;
        } else if (std::size_t& count = arrived_in_file_[{name, old.format}];
                   !same_source && count > 0) {
          // An edit of the file has renumbered its entries.
          --count;
          continue;
        } else if (now == nullptr || !now->decoded || !same_bytes) {
          ++lost[old.format];
          continue;
        }
      }
      if (same_bytes && decodes_less(old, *now)) guard_less_decoded(name, old, *now);
    }
    if (!lost.empty()) guard_lost(name, lost);
  }

  static bool lies_in_any(const LayerRecord& layer,
                          const std::map<std::string, const LayerRecord*>& by_entry) {
    for (std::string entry = layer.entry;; entry.resize(entry.rfind('#'))) {
      const auto outer = by_entry.find(entry);
      if (outer != by_entry.end() && layer.lies_in(*outer->second)) return true;
      if (entry.find('#') == entry.npos) return false;
    }
  }

  void guard_less_decoded(const std::string& name, const LayerRecord& old, const LayerRecord& now) {
    guards_.push_back(accept_guard::fewer_entries.raise(
        name + old.entry,
        old.decoded ? fmt::format("the set decodes {} of this {} entry, and this run only {}",
                                  counted(*old.decoded, "byte"), old.format, *now.decoded)
                    : "this run reads fewer typed fields in it than the set has"));
  }

  void guard_lost(const std::string& name, const std::map<std::string, std::size_t>& lost) {
    std::vector<std::string> counts;
    counts.reserve(lost.size());
    for (const auto& [format, count] : lost) counts.push_back(fmt::format("{} {}", count, format));
    const std::string_view why =
        !after_.lock.contains(name) ? "the file is not there"
        : has_same_source(name) ? "the file is the same, so --docs or another option may be missing"
                                : "the file has changed";
    guards_.push_back(accept_guard::fewer_entries.raise(
        name, fmt::format("the set would lose entries ({}): {}", join(counts, ", "), why)));
  }

  const GoldenSet& before_;
  const GoldenSet& after_;
  std::vector<Problem>& guards_;

  /// By format, hash and whether it is refused.
  std::multimap<std::tuple<std::string, std::string, bool>, const LayerRecord*> arrived_;
  std::map<std::pair<std::string, std::string>, std::size_t> arrived_in_file_;  ///< And by format.
};

}  // namespace

std::vector<Problem> guard_losses(const GoldenSet& before, const GoldenSet& after,
                                  const std::vector<PageChange>& page_changes) {
  std::vector<Problem> guards;
  if (!before.lock.empty() && !before.hashes_only && after.hashes_only) {
    guards.push_back(accept_guard::drops_content.raise(
        "", "the set holds rows, and --hashes-only would remove them for good"));
  }
  for (const PageChange& change : page_changes) {
    if (change.kind == PageChange::Kind::passed_over)
      guards.push_back(accept_guard::passed_over_table.raise("", change.text()));
  }
  LossFinder(before, after, guards).run();
  return guards;
}

}  // namespace tor
