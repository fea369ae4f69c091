#include "harness/jobs/inspect/lint_source.hpp"

#include "harness/corpus/names.hpp"
#include "harness/lint/findings.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

class SourceLinter {
 public:
  SourceLinter(const LintContext& context, const Source& source)
      : context_(context),
        baseline_(context.baseline),
        entry_(source.entry),
        file_(source.with_entry("")),
        is_built_(source.make && !source.path.empty()),
        linted_(*context.workspace.registry, source.entry) {}

  Linted run(const Source* twin) {
    const Loaded loaded = load_file();
    read_as_ = loaded.read_as;
    if (loaded.problem) result_.problems.insert(result_.problems.begin(), *loaded.problem);
    if (twin != nullptr) {
      const bool is_stock =
          baseline_ != nullptr && baseline_->has_twins(context_.overlay, file_.name);
      linted_.add_twin("", twin->name, [&](auto...) { return is_stock; });
    }
    if (loaded.tree) {
      add_tree(loaded.tree->root);
    } else if (!entry_.empty() && !loaded.problem) {
      throw Failure("{}{}: no such entry; the file is of no known format", file_.name, entry_);
    }
    result_.findings = linted_.finish();
    result_.in_baseline = linted_.known();
    return std::move(result_);
  }

 private:
  /// Of rows that do not build, load() would give only the first problem.
  Loaded load_file() {
    Source file = file_;
    if (file.make) {
      file.make = [this] {
        MadeBytes made = file_.make();
        result_.warnings = made.warnings;
        result_.guards = made.guards;
        if (!made.problems.empty())
          result_.problems.assign(made.problems.begin() + 1, made.problems.end());
        return made;
      };
    }
    return load(context_.workspace, file);
  }

  void add_tree(const Node& root) {
    result_.known_format = true;
    result_.problems = refusals_in(entry_or_obstacle(root, file_.name, entry_), file_);
    const Stage stage(context_.workspace.clock(), "lint");
    const Neighbours unknown;
    const Neighbours& disk = is_built_ ? unknown : *context_.corpus.disk;
    linted_.add_file(root, file_.name, near(disk, context_.overlay, file_.name), context_.story,
                     known_by("", [this] { return stock_of_source().own; }));
    for (const Archive& archive : archives_in(root)) add_archive(archive);
  }

  void add_archive(const Archive& archive) {
    const Neighbours unknown;
    const Neighbours& files = is_built_ ? unknown : archive.files;
    Overlay overlay =
        baseline_ != nullptr ? baseline_->overlay_of_archive(archive.names) : Overlay();
    overlay.is_partial = overlay.is_partial && !is_built_;
    const auto twins = earlier_twins(archive.names);
    const GameFiles story(archive, context_.story);
    for (std::size_t at = 0; at < archive.members.size(); ++at) {
      const Node& member = *archive.members[at];
      const std::string& name = archive.names[at];
      const IsKnown is_known =
          known_by(member.entry, [&] { return marks_of_member(overlay, name); });
      linted_.add_file(member, name, near(files, overlay, name), story, is_known);
      if (twins[at]) linted_.add_twin(member.entry, archive.names[*twins[at]], is_known);
    }
    if (baseline_ == nullptr) return;
    for (const Source& table : baseline_->size_tables_kept(files, overlay)) {
      const Loaded loaded = load(context_.workspace, table);
      if (loaded.problem) result_.problems.push_back(*loaded.problem);
      if (!loaded.tree) continue;
      append(result_.problems, refusals_in(*loaded.tree, table));
      linted_.add_file(
          loaded.tree->root, table.name, near(files, overlay, table.name), story,
          known_by("", [&] { return stock_of(baseline_->counterpart(overlay, table.name)).own; }));
    }
  }

  FilesNear near(const Neighbours& files, const Overlay& overlay, std::string_view name) const {
    if (baseline_ == nullptr || !files.visible()) return {files, name};
    return baseline_->files_near(files, overlay, name);
  }

  /// The stock file is linted only once there is a finding to compare.
  IsKnown known_by(const std::string& top, std::function<std::string()> marks) const {
    if (baseline_ == nullptr) return {};
    return [top, marks = std::move(marks), known = std::make_shared<IsKnown>()](
               std::string_view entry, Rule rule, std::string_view place) {
      if (!*known) *known = known_by_marks(marks(), top);
      return (*known)(entry, rule, place);
    };
  }

  const StockMarks& stock_of(const Source* stock, const std::string& read_as = {}) {
    const auto [found, added] = stock_.try_emplace(stock);
    if (!added || stock == nullptr) return found->second;
    found->second = baseline_->marks_of(*stock, read_as);
    for (const Problem& problem : found->second.problems)
      result_.warnings.push_back("in the baseline: " + problem.text());
    return found->second;
  }

  const StockMarks& stock_of_source() {
    const Source* stock = baseline_->counterpart(context_.overlay, file_.name);
    const std::vector<Source>& all = baseline_->corpus().sources;
    const bool one_to_one = all.size() == 1 && context_.corpus.sources.size() == 1;
    return stock_of(stock == nullptr && one_to_one ? &all.front() : stock, read_as_);
  }

  std::string marks_of_member(const Overlay& overlay, const std::string& name) {
    const auto& members = stock_of_source().of_members;
    const auto same = members.find(name_key(name));
    return same != members.end() ? same->second
                                 : stock_of(baseline_->counterpart(overlay, name)).own;
  }

  const LintContext& context_;
  const LintBaseline* baseline_;
  std::string entry_;
  std::string read_as_;  ///< The stock file is read in the same way.
  Source file_;
  bool is_built_;  ///< From an export's rows. Sizes are then not checked, as a build updates them.
  SourceLint linted_;
  std::map<const Source*, StockMarks> stock_;
  Linted result_;
};

}  // namespace

Linted lint_source(const LintContext& context, const Source& source, const Source* twin) {
  return SourceLinter(context, source).run(twin);
}

}  // namespace tor
