#include "harness/corpus/load.hpp"

#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/log.hpp"
#include "harness/support/os/os.hpp"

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

void read_and_decode(const Workspace& workspace, const Source& source, const DecodeOptions& options,
                     Loaded& loaded) {
  const Registry& registry = *workspace.registry;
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
  bool wanted = worth_decoding(registry, candidate, options);
  if (!wanted) {
    Fits fits;
    registry.explain_misses(candidate, nullptr, fits);
    workspace.page_use->add(fits);
    loaded.hint = hint_at_option(registry, candidate, options);
    for (const auto& [table, fit] : fits) {
      if (fit.looks_alike && loaded.hint.empty())
        loaded.hint = fmt::format("starts as {} does; yet {}", table->page, fit.reason);
    }
  }
  if (wanted && file.size() > options.limits.file_size) {
    loaded.problem = Problem::from(
        source.name, limit::file_size.refusal(options.limits, std::to_string(file.size())));
    wanted = false;
  }
  read_pieces(file, file.size() - bytes.size(), hasher, wanted ? &bytes : nullptr, options.clock);
  loaded.sha256 = hasher.finish();
  if (!wanted) return;
  loaded.bytes = std::move(bytes);
  loaded.tree = decode(registry, source.name, loaded.bytes, options);
  workspace.page_use->add(loaded.tree->fits);
}

}  // namespace

Loaded load(const Workspace& workspace, const Source& source, const DecodeOptions& options) {
  if (workspace.verbose) log::detail("reading " + source.name);
  Loaded loaded;
  try {
    read_and_decode(workspace, source, options, loaded);
  } catch (const Failure& failure) {
    std::string message = failure.what();
    const std::string prefix = source.path.string() + ": ";
    if (message.starts_with(prefix)) message.erase(0, prefix.size());
    loaded.problem = {source.name, verdict::unreadable, message};
  } catch (const std::bad_alloc&) {
    loaded.problem = Problem::from(source.name, out_of_memory());
  }
  return loaded;
}

std::string digest_file(const fs::path& path, std::string_view algorithm) {
  return digest_pieces(algorithm, pieces_of_file(path));
}

std::vector<Problem> refusals_in(const Tree& tree, const std::string& name) {
  std::vector<Problem> problems;
  walk(tree.root, [&](const Node& node, const Node*) {
    for (const Refusal& refusal : node.refusals) {
      problems.push_back(Problem::from(name + node.entry, refusal));
    }
  });
  return problems;
}

}  // namespace tor
