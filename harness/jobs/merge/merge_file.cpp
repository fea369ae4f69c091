#include "harness/jobs/merge/merge_file.hpp"

#include "codec/base/text.hpp"
#include "harness/jobs/merge/entries.hpp"
#include "harness/jobs/merge/side_notes.hpp"
#include "harness/store/build_file.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor::merging {
namespace {

/// The bytes that one input has for a file.
struct Version {
  const Input* input = nullptr;
  Source source;
  std::string sha256;  ///< Empty if it has no such file.
};

Version made_of(const Input* input, const std::string& name, const SharedBytes& bytes) {
  return {input,
          {.name = name, .size = bytes.size(), .make = [bytes] { return MadeBytes{bytes}; }},
          sha256(bytes)};
}

class FileMerger {
 public:
  FileMerger(const Workspace& workspace, const FileVersions& file)
      : workspace_(workspace), file_(file), decoding_(workspace.decoding) {
    result_.output.name = file.name;
  }

  MergedFile run(const std::vector<Input>& inputs, const SizeUpdate& update) {
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if (at == 0 || file_.sources[at] != nullptr) add_version(inputs[at], file_.sources[at]);
    }
    if (failed()) return std::move(result_);
    const Version base = versions_[0];
    const bool untouched = std::ranges::all_of(
        versions_, [&](const Version& version) { return version.sha256 == base.sha256; });
    for (std::size_t at = 0; update && at < versions_.size(); ++at) {
      if (!versions_[at].sha256.empty()) update_sizes(versions_[at], update, at == 0);
    }
    if (failed()) return std::move(result_);
    const std::string before = versions_[0].sha256;
    std::erase_if(versions_, [&](const Version& version) {
      return version.input != base.input && version.sha256 == before;
    });
    const Version merged = merge();
    if (failed()) return std::move(result_);

    for (std::size_t at = 1; at < versions_.size(); ++at)
      result_.from.push_back(versions_[at].input->name);
    OutputFile& output = result_.output;
    output.size = result_.size = merged.source.size;
    output.sha256 = merged.sha256;
    output.changed = merged.sha256 != base.sha256;
    output.resized = base.sha256.empty() || output.size != base.source.size;
    // Even if it comes out as the base's, it must replace a side's own in a patched game.
    output.written = output.changed || !untouched;
    if (output.written) result_.source = merged.source;
    if (output.written && !base.sha256.empty()) result_.base = base.source;
    result_.settings = decoding_.settings;
    return std::move(result_);
  }

 private:
  bool failed() const { return !result_.output.problems.empty(); }

  void fail(const Input& input, Problem problem) {
    if (problem.file.empty()) problem.message += fmt::format(" (in {})", input.name);
    result_.output.problems.push_back(std::move(problem));
  }

  void add_version(const Input& input, const Source* source) {
    if (source == nullptr) {
      versions_.push_back({&input});
    } else if (source->make) {
      MadeBytes made = source->make();
      for (Problem& problem : made.problems) fail(input, std::move(problem));
      append(result_.output.guards, std::move(made.guards));
      append(result_.output.warnings, std::move(made.warnings));
      const auto as = made.settings.find(as_setting);
      if (const std::string other = decoding_.read_as();
          as != made.settings.end() && !other.empty() && other != as->second) {
        fail(input,
             {file_.name, verdict::refused,
              fmt::format("it was exported --as {}, and another copy --as {}", as->second, other)});
      }
      decoding_.settings.merge(made.settings);
      versions_.push_back(made_of(&input, file_.name, made.bytes));
    } else {
      const Stage stage(workspace_.clock(), "sha256");
      versions_.push_back({&input, *source, digest_file(source->path)});
      versions_.back().source.name = file_.name;
    }
  }

  /// An edited file may need the options that the base settled by its hash.
  Loaded read(const Version& version) {
    Loaded loaded = load(workspace_, version.source, decoding_);
    if (loaded.problem) fail(*version.input, *loaded.problem);
    if (loaded.tree) decoding_.settings.merge(options_settled_in(loaded.tree->root));
    return loaded;
  }

  CheckedBuild build(Node root) const {
    Imported imported{.name = file_.name, .registry = workspace_.registry.get()};
    imported.tree.root = std::move(root);
    return build_file(imported, decoding_, /*normalize=*/false, workspace_.allowed);
  }

  void update_sizes(Version& version, const SizeUpdate& update, bool is_base) {
    Loaded loaded = read(version);
    if (!loaded.tree) return;
    const std::vector<Problem> refusals =
        refusals_in(*loaded.tree, Source{.path = version.source.path, .name = file_.name});
    for (const Problem& refusal : refusals) fail(*version.input, refusal);
    if (!refusals.empty()) return;
    std::vector<std::string> updates = update(loaded.tree->root.innermost());
    if (updates.empty()) return;
    if (is_base) result_.output.updates = std::move(updates);
    CheckedBuild built = build(std::move(loaded.tree->root));
    for (Problem& problem : built.problems) fail(*version.input, std::move(problem));
    append(result_.output.guards, std::move(built.guards));
    if (built.bytes) version = made_of(version.input, file_.name, *built.bytes);
  }

  Version merge() {
    const auto same = [&](std::size_t one, std::size_t other) {
      return versions_[one].sha256 == versions_[other].sha256;
    };
    std::vector<const Input*> inputs;
    bool agree = true;
    for (std::size_t at = 0; at < versions_.size(); ++at) {
      inputs.push_back(versions_[at].input);
      agree = agree && (at == 0 || same(1, at));
    }
    if (agree) {
      if (versions_.size() > 1 && !versions_[0].sha256.empty()) read(versions_[0]);
      return versions_.back();
    }
    const Resolver resolver(result_.log, file_.name, inputs);
    const auto take_whole = [&](const std::string& message) {
      const auto describe = [&](std::size_t at) {
        return fmt::format("{}, SHA-256 {:.12}", counted(versions_[at].source.size, "byte"),
                           versions_[at].sha256);
      };
      return versions_[resolver.choose_changed(
          same, [&] { return Conflict{"", "", message, describe}; })];
    };
    if (versions_[0].sha256.empty()) return take_whole("added differently");
    std::vector<Loaded> loaded;
    loaded.reserve(versions_.size());
    Layers roots;
    for (const Version& version : versions_) {
      if (const Loaded& one = loaded.emplace_back(read(version)); one.tree)
        roots.push_back(&one.tree->root);
    }
    if (failed()) return {};
    if (roots.size() < versions_.size())
      return take_whole("it can only be taken whole: it is of no known format");

    const Stage stage(workspace_.clock(), "merge");
    Node root = merge_trees(roots, resolver);
    if (!result_.log.conflicts.empty()) {
      // They speak of what the result has or lacks, and there is none.
      result_.log.warnings.clear();
      return versions_.back();
    }
    const SideNotes notes(root, roots);
    CheckedBuild built = build(std::move(root));
    if (built.bytes) {
      notes.require_in(built.decoded->root, resolver);
      append(result_.output.guards, std::move(built.guards));
      append(result_.output.warnings, std::move(built.warnings));
      return made_of(nullptr, file_.name, *built.bytes);
    }
    result_.log = {};
    const std::string reason = "the merged rows cannot be built: " + built.problems.front().text();
    return versions_[choose_whole(roots, reason, resolver)];
  }

  const Workspace& workspace_;
  const FileVersions& file_;
  DecodeOptions decoding_;
  std::vector<Version> versions_;
  MergedFile result_;
};

}  // namespace

MergedFile merge_file(const Workspace& workspace, const FileVersions& file,
                      const std::vector<Input>& inputs, const SizeUpdate& update) {
  return FileMerger(workspace, file).run(inputs, update);
}

}  // namespace tor::merging
