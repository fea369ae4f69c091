#include "harness/corpus/load.hpp"

#include "codec/core/finding_log.hpp"
#include "codec/core/members.hpp"
#include "harness/corpus/archive.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/log.hpp"
#include "harness/support/mapped_files.hpp"

namespace tor {
namespace {

/// Reads and hashes `size` more bytes, and adds them to `kept` if that is given.
void read_pieces(os::InputFile& file, std::uint64_t size, Hasher& hasher, Bytes* kept,
                 StageClock* clock) {
  Bytes scratch;
  if (kept != nullptr) kept->reserve(kept->size() + size);
  while (size > 0) {
    const std::size_t length = std::min<std::uint64_t>(size, piece_size);
    scratch.truncate(0);
    const std::span piece((kept != nullptr ? *kept : scratch).extend(length), length);
    {
      const Stage stage(clock, "read");
      file.read(piece);
    }
    const Stage stage(clock, "sha256");
    hasher.add(piece);
    size -= length;
    show_progress("reading", file.size() - size, file.size());
  }
}

std::string hint_at_option(const Registry& registry, Candidate file, const DecodeOptions& options) {
  if (!options.only_format.empty()) return {};
  file.digest = Candidate().digest;
  for (const auto& format : registry.formats()) {
    for (const FormatOption& option : format->info().options) {
      for (const std::string_view choice : option.choices) {
        Settings tried = options.settings;
        file.settings = &tried;
        if (tried.emplace(option.name, choice).second && format->recognise(file) != Match::no)
          return fmt::format("looks like {}, which --{} reads", format->name(), option.name);
      }
    }
  }
  return {};
}

/// Says whether a file is to be decoded, and if not, gives `loaded` the reason.
bool is_wanted(const Workspace& workspace, const Candidate& candidate, const DecodeOptions& options,
               Loaded& loaded) {
  const Registry& registry = *workspace.registry;
  if (const std::string as = options.read_as(); !as.empty() && registry.find(as) == nullptr)
    throw Failure("it is recorded as read --as {}, which no page describes; give its --docs", as);
  if (worth_decoding(registry, candidate, options)) {
    if (candidate.size <= options.limits.file_size) return true;
    loaded.problem =
        Problem::from(std::string(candidate.name),
                      limit::file_size.refusal(options.limits, std::to_string(candidate.size)));
    return false;
  }
  Fits fits;
  registry.explain_misses(candidate, nullptr, fits);
  workspace.page_use->add(fits, options.read_as(), candidate.name);
  loaded.hint = hint_at_option(registry, candidate, options);
  for (const auto& [table, fit] : fits) {
    if (fit.looks_alike && loaded.hint.empty())
      loaded.hint = fmt::format("starts as {} does; yet {}", table->page, fit.reason);
  }
  return false;
}

void decode_bytes(const Workspace& workspace, const Source& source, const DecodeOptions& options,
                  Loaded& loaded) {
  loaded.tree = decode(*workspace.registry, source.name, loaded.bytes, options);
  workspace.page_use->add(loaded.tree->fits, options.read_as());
  if (options.as_entry.empty()) loaded.read_as = options.read_as();
}

void read_and_decode(const Workspace& workspace, const Source& source, const DecodeOptions& options,
                     Loaded& loaded) {
  os::InputFile file(source.path);
  loaded.size = file.size();
  Hasher hasher;
  Bytes bytes;
  read_pieces(file, std::min<std::uint64_t>(file.size(), Candidate::prefix_limit), hasher, &bytes,
              options.clock);
  const std::size_t suffix_size = std::min<std::uint64_t>(file.size(), Candidate::suffix_limit);
  Bytes far_end;
  if (file.size() > bytes.size())
    file.read_at(file.size() - suffix_size, {far_end.extend(suffix_size), suffix_size});
  const Candidate candidate{
      .name = source.name,
      .size = file.size(),
      .prefix = bytes,
      .digest = [&](std::string_view kind) { return digest_file(source.path, kind); },
      .suffix = ByteSpan(far_end.empty() ? bytes : far_end).last(suffix_size)};
  const bool wanted = is_wanted(workspace, candidate, options, loaded);
  if (wanted && file.size() > most_in_memory) {
    loaded.bytes = map_file(file);
    const Stage stage(options.clock, "sha256");
    loaded.sha256 = sha256(loaded.bytes);
  } else {
    read_pieces(file, file.size() - bytes.size(), hasher, wanted ? &bytes : nullptr, options.clock);
    loaded.sha256 = hasher.finish();
    if (wanted) loaded.bytes = std::move(bytes);
  }
  if (wanted) decode_bytes(workspace, source, options, loaded);
}

void make_and_decode(const Workspace& workspace, const Source& source, DecodeOptions options,
                     Loaded& loaded) {
  MadeBytes made = source.make();
  if (!made.problems.empty()) {
    loaded.problem = std::move(made.problems.front());
    return;
  }
  // What an export records of its own format outranks a guess from the file it is set against.
  if (made.settings.contains(as_setting)) options.settings.erase(std::string(as_setting));
  options.settings.merge(made.settings);
  loaded.bytes = std::move(made.bytes);
  const ByteSpan bytes = loaded.bytes;
  loaded.size = bytes.size();
  loaded.sha256 = sha256(bytes);
  const Candidate candidate{.name = source.name,
                            .size = bytes.size(),
                            .prefix = bytes.first(std::min(bytes.size(), Candidate::prefix_limit)),
                            .digest = [&](std::string_view kind) { return digest(kind, bytes); },
                            .suffix = bytes.last(std::min(bytes.size(), Candidate::suffix_limit))};
  if (is_wanted(workspace, candidate, options, loaded))
    decode_bytes(workspace, source, options, loaded);
}

void count_entries_from(Node& node, std::size_t prefix_length) {
  node.entry.erase(0, prefix_length);
  for (Node& child : node.children) count_entries_from(child, prefix_length);
}

/// Leaves of a loaded file only its entry `entry`, as a file of its own.
void keep_only(const Source& file, const std::string& entry, Loaded& loaded) {
  const std::string& name = file.name;
  if (!loaded.tree) throw Failure("no such entry; {} is of no known format", name);
  Tree& tree = *loaded.tree;
  const Node& found = entry_or_obstacle(tree.root, name, entry);
  if (found.entry != entry) {
    loaded.problem = refusals_in(found, file).front();
    loaded.tree.reset();
    return;
  }
  loaded.read_as.clear();
  Node node = std::move(const_cast<Node&>(found));
  // The padding after an entry is its container's.
  if (!node.content.kept.contains({KeptKind::note, std::string(trailer_note)}))
    node.source = node.consumed();
  node.index.reset();
  count_entries_from(node, entry.size());
  std::erase_if(tree.unreached,
                [&](const Unreached& one) { return !is_within_entry(one.entry, entry); });
  for (Unreached& inner : tree.unreached) inner.entry.erase(0, entry.size());
  tree.buffers.keep(std::move(loaded.bytes));
  loaded.bytes = {node.source, std::make_shared<ByteStore>(tree.buffers)};
  loaded.size = loaded.bytes.size();
  loaded.sha256 = sha256(loaded.bytes);
  tree.root = std::move(node);
  if (tree.root.carried() && tree.root.refusals.empty()) loaded.tree.reset();
}

}  // namespace

bool is_as_about_entry(const Workspace& workspace, const Source& source) {
  if (source.given_entry.empty()) return false;
  const Format* format = workspace.registry->find(workspace.decoding.read_as());
  return format != nullptr && !format->is_container();
}

Loaded load(const Workspace& workspace, const Source& source, const DecodeOptions& options) {
  if (workspace.verbose) log::detail("reading " + source.name);
  Loaded loaded;
  try {
    const Source file = source.with_entry("");
    DecodeOptions own = options;
    if (is_as_about_entry(workspace, source)) own.as_entry = source.given_entry;
    if (file.make) {
      make_and_decode(workspace, file, std::move(own), loaded);
    } else {
      read_and_decode(workspace, file, own, loaded);
    }
    if (!source.entry.empty() && !loaded.problem) keep_only(file, source.entry, loaded);
  } catch (const Failure& failure) {
    std::string message = failure.what();
    for (const std::string& prefix : {path_text(source.path) + ": ", source.name + ": "}) {
      if (message.starts_with(prefix)) message.erase(0, prefix.size());
    }
    loaded.tree.reset();
    loaded.problem = {source.name, verdict::unreadable, message};
  } catch (const std::bad_alloc&) {
    loaded.problem = Problem::from(source.name, out_of_memory());
  }
  return loaded;
}

const Node& entry_or_obstacle(const Node& root, const std::string& name, std::string_view entry) {
  if (const Node* node = root.find(entry, 0)) return *node;
  std::string_view outer = entry;
  while (root.find(outer, 0) == nullptr) outer = outer.substr(0, outer.rfind('#'));
  const Node& last = root.find(outer, 0)->innermost();
  if (!last.refusals.empty()) return last;
  throw Failure("{}{}: no such entry; {}{} holds {}", name, entry, name, last.entry,
                last.children.empty()
                    ? "none"
                    : last.children.front().entry + " to " + last.children.back().entry);
}

std::vector<Source> members_of(const Workspace& workspace, const Source& source) {
  Loaded loaded = load(workspace, source);
  std::vector<Source> members;
  if (!loaded.tree || !loaded.tree->root.refusals.empty()) return members;
  const auto store = std::make_shared<ByteStore>(std::move(loaded.tree->buffers));
  store->keep(loaded.bytes);
  for (const Archive& archive : archives_in(loaded.tree->root)) {
    for (std::size_t at = 0; archive.node == &loaded.tree->root && at < archive.members.size();
         ++at) {
      if (const auto size = size_if_still_compressed(*archive.node, *archive.members[at])) {
        const Problem unread{archive.names[at], verdict::refused,
                             fmt::format("{} holds it compressed by a method that is not read; "
                                         "unpack the archive, or leave it out with --exclude",
                                         source.name)};
        members.push_back({.name = archive.names[at], .size = *size, .make = [unread] {
                             return MadeBytes{.problems = {unread}};
                           }});
        continue;
      }
      const SharedBytes bytes(archive.members[at]->source, store);
      members.push_back({.name = archive.names[at], .size = bytes.size(), .make = [bytes] {
                           return MadeBytes{bytes};
                         }});
    }
  }
  std::ranges::stable_sort(members, {}, &Source::name);
  return members;
}

std::string digest_file(const fs::path& path, std::string_view algorithm) {
  return digest_pieces(algorithm, pieces_of_file(path));
}

std::vector<Problem> refusals_in(const Node& top, const Source& source) {
  std::vector<Problem> problems;
  walk(top, [&](const Node& node, const Node*) {
    for (const Refusal& refusal : node.refusals) {
      Problem& problem = problems.emplace_back(Problem::from(source.name + node.entry, refusal));
      // A limit is about the size of a job, and not about one byte.
      if (node.source.empty() || refusal.rule.starts_with("limit.")) continue;
      problem.details = {hex_excerpt(node.source, refusal.offset, 1, 0, /*around=*/8)};
      if (source.path.empty()) continue;
      problem.show = {shown_path(source.path) + source.entry + node.entry, "--at",
                      fmt::format("{:#x}", refusal.offset)};
    }
  });
  return problems;
}

Settings options_settled_in(const Node& root) {
  Settings settings;
  walk(root, [&](const Node& node, const Node*) {
    for (const FormatOption& option : node.format->info().options) {
      const auto settled = node.content.settings.find(option.name);
      if (settled != node.content.settings.end()) settings.insert(*settled);
    }
  });
  return settings;
}

}  // namespace tor
