#include "harness/sql/entries_table.hpp"

#include "harness/support/failure.hpp"
#include "harness/verify/check.hpp"

namespace tor::sql {
namespace {

/// SQLite's own limit.
constexpr std::uint64_t largest_blob = 1'000'000'000;

/// Enough that a join, which comes back to earlier files, seldom reads one twice.
constexpr std::uint64_t most_bytes_held = 64 << 20;

const Schema& entries_schema() {
  static const Schema schema{.name = std::string(EntriesTable::name),
                             .columns = {{"layer"},
                                         Column::text("format").or_null(),
                                         Column::text("magic").or_null(),
                                         Column{"id"}.or_null(),
                                         {"size"},
                                         Column::text("verdict"),
                                         {"typed"},
                                         {"derived"},
                                         {"carried"},
                                         {"reused"}}};
  return schema;
}

}  // namespace

TableShape EntriesTable::shape() {
  TableShape shape(entries_schema());
  shape.columns.push_back(
      {"data", "data BLOB", TableColumn::Source::fetched, 0, Column::bytes("data")});
  return shape;
}

EntriesTable::EntriesTable(StoredRows& rows, const std::vector<std::string>& identities)
    : rows_(rows), identities_(identities) {
  rows.fetch = [this](std::size_t position, std::size_t row) { return data_of(position, row); };
}

void EntriesTable::add(const Workspace& workspace, std::size_t position, const Source& source,
                       const Loaded& loaded) {
  const FileResult result = check(workspace, source, loaded);
  std::map<std::pair<std::string_view, std::size_t>, const LayerResult*> results;
  for (const LayerResult& layer : result.layers)
    results.try_emplace({layer.entry, layer.layer}, &layer);

  const std::string file = name_in_sql(source.name);
  std::deque<Table> tables;
  std::vector<EntryRows> entries;
  std::uint64_t largest = 0;
  for (const ListedEntry& listed : list_entries(loaded, identities_)) {
    const Node* const node = listed.node;
    LayerResult layer{.layer = node != nullptr ? node->layer : 0, .verdict = result.verdict};
    std::string_view verdict = name_of(layer.verdict);
    if (node != nullptr && node->carried()) {
      layer.tally.carried = listed.size;
      verdict = node->refusals.empty() ? "carried" : name_of(Verdict::refused);
    } else if (const auto found = results.find({listed.entry, layer.layer});
               found != results.end()) {
      layer = *found->second;
      verdict = name_of(layer.verdict);
    }
    Table& table = tables.emplace_back(entries_schema());
    const auto text = [&](std::string_view value) {
      return std::optional(table.store(as_bytes(value)));
    };
    const auto number = [](std::uint64_t value) { return std::optional(static_cast<Cell>(value)); };
    table.add_row(
        {number(layer.layer), listed.is_known() ? text(node->format->name()) : std::nullopt,
         loaded.problem ? std::nullopt : text(show_magic(magic_of(source, loaded, listed))),
         listed.id ? number(*listed.id) : std::nullopt, number(listed.size), text(verdict),
         number(layer.tally.typed), number(layer.tally.derived), number(layer.tally.carried),
         number(layer.reused)});
    entries.push_back({file + listed.entry, &table});
    largest = std::max(largest, listed.size);
  }
  rows_.add(position, file, std::move(entries));
  const std::scoped_lock lock(mutex_);
  if (!loaded.problem) origins_[position] = {&workspace, source, loaded.sha256};
  largest_entry_ = std::max(largest_entry_, largest);
}

EntriesTable::HeldFile EntriesTable::read_again(std::size_t position) const {
  const auto& [workspace, source, sha256] = origins_.at(position);
  if (source.is_plain_file() && source.size > largest_blob) {
    throw Failure("{} is too large for the column data; add a test such as size < {}", source.name,
                  largest_blob);
  }
  Loaded loaded = load_again(*workspace, source, sha256);
  HeldFile held{position};
  if (loaded.tree) {
    for (const ListedEntry& listed : list_entries(loaded, identities_))
      held.entries.push_back(listed.node->consumed());
    held.buffers = std::move(loaded.tree->buffers);
    held.buffers.keep(std::move(loaded.bytes));
  } else {
    held.entries.emplace_back(held.buffers.keep(read_undecoded(source, loaded, 0, loaded.size)));
  }
  held.size = sizeof(HeldFile) + held.entries.size() * sizeof(ByteSpan) + held.buffers.size();
  return held;
}

Value EntriesTable::data_of(std::size_t position, std::size_t row) {
  // Few enough to search one by one.
  constexpr std::size_t most_files_held = 256;
  if (!origins_.contains(position)) return {};
  const auto held = std::ranges::find(held_, position, &HeldFile::position);
  if (held != held_.end()) return held->entries.at(row);
  held_size_ += held_.emplace_front(read_again(position)).size;
  // A join reads two files by turns, however large they are.
  while (held_.size() > most_files_held || (held_size_ > most_bytes_held && held_.size() > 2)) {
    held_size_ -= held_.back().size;
    held_.pop_back();
  }
  return held_.front().entries.at(row);
}

}  // namespace tor::sql
