#include "harness/store/archive_sizes.hpp"

#include <fmt/format.h>

#include "harness/corpus/archive.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// A member of which the export has no record counts as edited.
std::vector<OutputFile> outputs_of(const Archive& archive, const MemberHashes& exported) {
  std::vector<OutputFile> outputs;
  for (std::size_t at = 0; at < archive.members.size(); ++at) {
    const Node& member = *archive.members[at];
    const auto before = exported.find(member.entry);
    const bool is_recorded = before != exported.end();
    OutputFile& output = outputs.emplace_back(
        OutputFile{archive.names[at], member.source.size(), sha256(member.source)});
    output.changed = !is_recorded || before->second.sha256 != output.sha256;
    output.resized = is_recorded && before->second.size != output.size;
    output.written = true;
    output.outer_format = member.format->name();
  }
  return outputs;
}

}  // namespace

MemberHashes as_built(const MemberHashes& exported, const CheckedBuild& built) {
  MemberHashes hashes = exported;
  for (const auto& [entry, before] : built.renamed) {
    hashes.erase(entry);
    if (const auto found = exported.find(before); found != exported.end())
      hashes[entry] = found->second;
  }
  return hashes;
}

std::vector<std::string> update_sizes(Imported& imported, Node& table, const Neighbours& files) {
  try {
    return table.format->after_build(table.content, files);
  } catch (const RowError& error) {
    imported.problems.push_back(imported.locate(table, error));
    return {};
  }
}

bool update_sizes_in_archives(Imported& imported, const CheckedBuild& built,
                              const MemberHashes& exported, OutputFile& output) {
  const std::size_t updates_before = output.updates.size();
  output.members.clear();
  output.guards.clear();
  for (const Archive& archive : archives_in(built.decoded->root)) {
    std::vector<OutputFile> members = outputs_of(archive, exported);
    std::set<std::string> listed;
    const Format* table_format = nullptr;
    for (std::size_t at = 0; at < members.size(); ++at) {
      const Node& table = innermost_of_file(*archive.members[at]);
      if (!is_size_table(*imported.registry, table.format->name(), members[at].name)) continue;
      // A table that was added as a file has no rows to update.
      const Node* const layer = built.rows_of(imported, table);
      if (layer == nullptr) continue;
      table_format = table.format;
      const InstalledFiles files(members, members[at].name, {}, &OutputFile::changed, listed);
      Node& rows = const_cast<Node&>(*layer);
      for (const std::string& update : update_sizes(imported, rows, files))
        output.updates.push_back(fmt::format("{}: {}", members[at].name, update));
    }
    if (table_format == nullptr) {
      append(output.members, std::move(members));
      continue;
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (!lacks_listing(members[at], *table_format, listed)) continue;
      output.guards.push_back(
          stale_size_of(output.name + archive.members[at]->entry, *table_format));
    }
  }
  return output.updates.size() > updates_before || !imported.problems.empty();
}

}  // namespace tor
