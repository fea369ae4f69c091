#include "harness/jobs/survey/group.hpp"

#include "codec/base/text.hpp"

namespace tor::survey {
namespace {

constexpr std::size_t longest_specimen = 256 << 10;

/// More than any padding.
constexpr std::uint64_t most_zeros_counted = 128 << 10;

}  // namespace

void Group::Totals::add(const Totals& other) {
  if (other.entries == 0) return;
  smallest = entries == 0 ? other.smallest : std::min(smallest, other.smallest);
  largest = std::max(largest, other.largest);
  entries += other.entries;
  bytes += other.bytes;
  formats.insert(other.formats.begin(), other.formats.end());
}

Group::Group(const Workspace& workspace, const Corpus& corpus, std::string magic,
             std::vector<Problem>& problems)
    : workspace_(workspace), magic_(std::move(magic)) {
  struct Found {
    Totals unknown;
    Totals known;
    std::string sha256;
    std::string other_spelling;
    std::vector<Problem> problems;
  };
  std::vector<Found> files = workspace.workers.map(corpus.sources, [&](const Source& source) {
    const Loaded loaded = load(workspace, source);
    Found found{.sha256 = loaded.sha256};
    if (loaded.problem) return Found{.problems = {*loaded.problem}};
    // A refused container may hide entries of the group. Other refusals are beside the point.
    for (const ListedEntry& listed : list_entries(loaded)) {
      if (!listed.is_known() || !listed.node->format->is_container()) continue;
      for (const Refusal& refusal : listed.node->refusals)
        found.problems.push_back(Problem::from(source.name + listed.entry, refusal));
    }
    found.other_spelling = visit_file(
        source, loaded, longest_specimen, [&](const ListedEntry& listed, const Specimen& one) {
          Totals own{1, one.size, one.size, one.size};
          if (listed.is_known()) own.formats.emplace(listed.node->format->name());
          (listed.is_known() ? found.known : found.unknown).add(own);
          const ByteSpan start = one.start.first(std::min(one.start.size(), longest_specimen));
          const std::uint64_t hash = mix_hash(
              mix_hash(mix_hash(std::hash<std::string_view>()(as_text(start)), one.size), one.used),
              one.in_pack ? 1 : 0);
          (listed.is_known() ? known_ : unknown_).sample.offer(hash, [&] {
            return std::pair(Bytes(start), one);
          });
        });
    return found;
  });
  for (std::size_t at = 0; at < files.size(); ++at) {
    Found& found = files[at];
    const Holder holder{&corpus.sources[at], found.sha256, corpus.sources[at].size};
    if (found.unknown.entries > 0) unknown_.holders.push_back(holder);
    if (found.known.entries > 0) known_.holders.push_back(holder);
    unknown_.totals.add(found.unknown);
    known_.totals.add(found.known);
    if (other_spelling_.empty()) other_spelling_ = found.other_spelling;
    append(problems, std::move(found.problems));
  }
}

const Group::Totals* Group::known_beside() const {
  return unknown_.totals.entries > 0 && known_.totals.entries > 0 ? &known_.totals : nullptr;
}

std::string Group::visit_file(
    const Source& source, const Loaded& loaded, std::uint64_t most_bytes,
    const std::function<void(const ListedEntry&, const Specimen&)>& visit) const {
  std::string other_spelling;
  for (const ListedEntry& listed : list_entries(loaded)) {
    if (listed.is_passed_over()) continue;
    Bytes read =
        listed.node != nullptr ? Bytes() : read_undecoded(source, loaded, 0, magic_.size());
    // With its pack's padding, as it would be if its format were not known.
    const ByteSpan bytes = listed.node != nullptr ? listed.node->source : ByteSpan(read);
    const std::string_view start = as_text(bytes).substr(0, magic_.size());
    if (start != magic_) {
      if (equal_any_case(start, magic_)) other_spelling = start;
    } else if (listed.node != nullptr) {
      visit(listed, {bytes, bytes.size(), length_without_zeros(bytes), listed.in_pack});
    } else {
      const std::uint64_t near_end = loaded.size - std::min(loaded.size, most_zeros_counted);
      const std::uint64_t used = near_end + length_without_zeros(read_undecoded(
                                                source, loaded, near_end, most_zeros_counted));
      read = read_undecoded(source, loaded, 0, most_bytes);
      visit(listed, {read, loaded.size, used});
    }
  }
  return other_spelling;
}

Specimens Group::specimens() const {
  Specimens specimens{.magic_size = magic_.size()};
  for (const auto& [hash, kept] : members().sample.by_hash())
    specimens.all.emplace_back(kept.second).start = kept.first;
  return specimens;
}

void Group::for_each(std::uint64_t most_bytes, const Visit& visit) const {
  constexpr int bits_for_entries = 32;
  const std::vector<Holder>& holders = members().holders;
  std::vector<std::uint64_t> sizes;
  sizes.reserve(holders.size());
  for (const Holder& holder : holders) sizes.push_back(holder.size);
  workspace_.workers.run(sizes, [&](std::size_t at) {
    const Source& source = *holders[at].source;
    std::uint64_t order = std::uint64_t{at} << bits_for_entries;
    visit_file(source, load_again(workspace_, source, holders[at].sha256), most_bytes,
               [&](const ListedEntry& listed, const Specimen& one) {
                 if (listed.is_known() == (&members() == &known_))
                   visit(order++, source.name + listed.entry, one);
               });
  });
}

}  // namespace tor::survey
