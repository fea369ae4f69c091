#include "harness/jobs/cross_check/check_edits.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "codec/core/number_block.hpp"
#include "harness/corpus/load.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/cross_check/damage_control.hpp"
#include "harness/jobs/cross_check/edit_results.hpp"
#include "harness/jobs/cross_check/edited_file.hpp"
#include "harness/jobs/cross_check/results.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace cross {
namespace {

/// Each target is edited in at most so many files, and at no fewer sites in all of them together.
constexpr std::size_t files_per_target = 6;

/// A file before any edit.
struct Original {
  FileResult own;                             ///< tor's round trip.
  std::optional<TheirReader::Answer> answer;  ///< Nothing if it has no entry of the format.
  std::vector<bool> has_sites;                ///< By target.
};

/// The edits of one target in one file.
struct EditBatch {
  std::uint64_t size = 0;
  const Source* source = nullptr;
  std::size_t target = 0;
  std::size_t first_round = 0;  ///< A round edits one site.
  std::size_t rounds = 0;
};

/// The name that a page gives its nested entry if it has just one, and so no column for it.
std::string lone_entry_field(const Workspace& workspace, const Format& format,
                             const Corpus& corpus) {
  const std::list<Schema>& schemas = format.schemas();
  const bool has_one = format.is_container() && !schemas.empty() && schemas.front().nested &&
                       std::ranges::all_of(schemas, [](const Schema& schema) {
                         return schema.entry_columns.empty();
                       });
  DecodeOptions options = workspace.decoding;
  options.outline_items = 1 << 20;
  std::string name;
  for (std::size_t at = 0; has_one && name.empty() && at < corpus.sources.size(); ++at) {
    const Loaded loaded = load(workspace, corpus.sources[at], options);
    if (!loaded.tree) continue;
    walk(loaded.tree->root, [&](const Node& node, const Node*) {
      const std::vector<Outline::Item>& items = node.outline.items;
      const auto item = std::ranges::find(items, Outline::Form::entry, &Outline::Item::form);
      if (node.format == &format && item != items.end()) name = item->field->name;
    });
  }
  return name.empty() ? "entry" : name;
}

/// Edits work on rows, so the first numbers of each block get one each.
Table with_leading_rows(const Table& table) {
  constexpr std::size_t leading = 64;
  Table rows(table.schema());
  for (std::size_t row = 0, end = table.size(); row < end; ++row) {
    const NumberBlock* const block = table.block(row);
    for (std::size_t at = 0; block != nullptr && at < leading; ++at)
      rows.add_row({table[row].get(0), (*block)[at]});
    rows.add_row({table[row].get(0), table[row].get(block_column)});
    if (block == nullptr) continue;
    NumberBlock rest(block->type());
    rest.append(*block, leading, block->size() - leading);
    rows.set_block(rows.size() - 1, std::move(rest));
  }
  return rows;
}

Loaded load_for_edits(const Workspace& workspace, const Source& source) {
  Loaded loaded = load(workspace, source);
  if (!loaded.tree) return loaded;
  walk(loaded.tree->root, [](const Node& node, const Node*) {
    for (Table& table : const_cast<Node&>(node).content.tables) {
      if (table.has_blocks()) table = with_leading_rows(table);
    }
  });
  return loaded;
}

class EditChecker {
 public:
  EditChecker(const Workspace& workspace, const Corpus& corpus, const EditCheckOptions& options)
      : workspace_(workspace),
        corpus_(corpus),
        options_(options),
        format_(*workspace.registry->find(workspace.decoding.only_format)),
        targets_(choose_targets(format_,
                                editable_in(format_, lone_entry_field(workspace, format_, corpus)),
                                options.targets)),
        reader_(options.reader, options.timeout),
        outcome_(corpus.begin_outcome()) {
    story_.add(corpus);
  }

  Outcome run() {
    originals_ = workspace_.workers.map(
        corpus_.sources, [&](const Source& source) { return read_original(source); });
    const std::vector<const Source*> usable = usable_sources();
    std::vector<TargetResults> results;
    results.reserve(targets_.size());
    for (const EditTarget& target : targets_) results.push_back({target});
    if (!usable.empty() && rejects_damage(usable)) {
      const std::vector<EditBatch> batches = plan_batches(usable);
      std::vector<std::vector<EditResult>> edits =
          workspace_.workers.map(batches, [&](const EditBatch& batch) { return run_batch(batch); });
      for (std::size_t at = 0; at < batches.size(); ++at) {
        results[batches[at].target].has_sites = true;
        append(results[batches[at].target].edits, std::move(edits[at]));
      }
      report_edits(results, workspace_.verbose, outcome_);
      if (kept_any_) {
        outcome_.summary.push_back("the files that were not accepted are in " +
                                   path_text(*options_.keep));
      }
    } else {
      outcome_.summary.emplace_back("no edit was tried");
    }
    cap_problems(outcome_, workspace_.verbose);
    return std::move(outcome_);
  }

 private:
  using Answer = TheirReader::Answer;

  const Original& original_of(const Source* source) const {
    return originals_[source - corpus_.sources.data()];
  }

  Answer ask(const Source& source, ByteSpan bytes) const {
    const Stage stage(workspace_.clock(), "their reader");
    return reader_.read(source.name, bytes);
  }

  Original read_original(const Source& source) const {
    const Loaded loaded = load_for_edits(workspace_, source);
    Original original{check(workspace_, source, loaded)};
    if (std::ranges::count(original.own.layers, &format_, &LayerResult::format) == 0)
      return original;
    original.answer = ask(source, loaded.bytes);
    for (const EditTarget& target : targets_) {
      original.has_sites.push_back(false);
      visit_sites(format_, target, loaded.tree->root, [&](const EditSite&) {
        original.has_sites.back() = true;
        return false;
      });
    }
    return original;
  }

  /// Those that tor rebuilds and the reader accepts, in an order that only their content decides.
  /// Reports the others.
  std::vector<const Source*> usable_sources() {
    std::vector<const Source*> usable;
    std::vector<FileResult> round_trips;
    std::vector<Problem> left_out;
    std::vector<std::string> left_out_names;
    std::size_t offered = 0;
    for (const Source& source : corpus_.sources) {
      const Original& original = original_of(&source);
      round_trips.push_back(original.own);
      append(outcome_.warnings, original.own.warnings);
      offered += original.answer ? 1 : 0;
      if (original.answer && original.answer->kind != Answer::Kind::accepted) {
        const bool failed = original.answer->kind == Answer::Kind::failed;
        left_out_names.push_back(source.name);
        left_out.push_back(
            {.entry = source.name,
             .verdict = failed ? command_failed : verdict::warning,
             .message = "left out: given the unedited file, the reader " + original.answer->end,
             .details = original.answer->last_output});
        continue;
      }
      append(outcome_.problems, original.own.problems);
      if (original.answer && original.own.problems.empty()) usable.push_back(&source);
    }
    require_counts(workspace_, Totals(*workspace_.registry, round_trips), options_.expected,
                   outcome_);
    for (Problem& problem : left_out) {
      if (!usable.empty()) problem.verdict = verdict::warning;
    }
    append(outcome_.problems, std::move(left_out));
    if (usable.empty()) {
      outcome_.problems.push_back(
          {"", verdict::nothing_verified,
           "there is no file to edit, which tor rebuilds and the reader accepts as it is"});
    }
    outcome_.summary.push_back(
        fmt::format("{}/{} unedited files accepted", offered - left_out_names.size(), offered));
    outcome_.json.set("format", format_.name())
        .set("files", Json::Object{{"total", offered}, {"left_out", left_out_names}});
    std::ranges::stable_sort(usable, {}, [&](const Source* source) {
      return std::string_view(original_of(source).own.sha256);
    });
    return usable;
  }

  bool rejects_damage(const std::vector<const Source*>& usable) {
    DamageControl control = try_damage(workspace_, format_, usable, reader_);
    const bool rejects = !control.rejected.empty();
    outcome_.json.set("damaged", Json::Object{{"tried", control.tried}, {"rejected", rejects}});
    for (Problem& failure : control.failures) {
      if (rejects) failure.verdict = verdict::warning;
    }
    append(outcome_.problems, std::move(control.failures));
    if (!rejects) {
      outcome_.problems.push_back(
          {"", lenient,
           fmt::format("the reader rejected none of {}, so its accepting an edit would prove "
                       "nothing; it must exit with a code other than 0 for a bad file",
                       counted(control.tried, "damaged copy", "damaged copies"))});
      return false;
    }
    outcome_.summary.push_back("a damaged copy rejected: " + control.rejected);
    if (control.only_outside) {
      outcome_.warnings.push_back(fmt::format(
          "the reader rejected no damage inside a {0} entry, so it judges only what is around the "
          "{0} entries",
          format_.name()));
    }
    return true;
  }

  std::vector<EditBatch> plan_batches(const std::vector<const Source*>& usable) const {
    std::vector<EditBatch> batches;
    for (std::size_t target = 0; target < targets_.size(); ++target) {
      std::vector<const Source*> chosen;
      for (const Source* source : usable) {
        const auto is_equal = [&](const Source* other) {
          return original_of(other).own.sha256 == original_of(source).own.sha256;
        };
        if (chosen.size() < files_per_target && original_of(source).has_sites[target] &&
            std::ranges::none_of(chosen, is_equal)) {
          chosen.push_back(source);
        }
      }
      for (std::size_t at = 0; at < chosen.size(); ++at) {
        const std::size_t rounds = (files_per_target + chosen.size() - 1) / chosen.size();
        batches.push_back({chosen[at]->size, chosen[at], target, at * rounds, rounds});
      }
    }
    return batches;
  }

  std::vector<EditResult> run_batch(const EditBatch& batch) const {
    const Source& source = *batch.source;
    const EditTarget& target = targets_[batch.target];
    const Loaded loaded = load_for_edits(workspace_, source);
    if (!loaded.tree || loaded.sha256 != original_of(&source).own.sha256)
      throw Failure("{}: it changed while it was being checked", source.name);
    const Node& root = loaded.tree->root;
    std::vector<EditSite> sites;
    visit_sites(format_, target, root, [&](const EditSite& site) {
      sites.push_back(site);
      return true;
    });
    const EditBuilder builder(workspace_, story_, source.name, root);
    const std::uint64_t seed = mix_hash(0, crc32_of(as_bytes(loaded.sha256 + target.name)));
    std::set<std::string> seen;
    std::vector<EditResult> results;
    for (std::size_t step = 0; step < batch.rounds; ++step) {
      const Variation variation{batch.first_round + step, mix_hash(seed, step)};
      // The first site has the most after it for an edit to move. The others are spread evenly.
      const std::size_t start = batch.first_round == 0 ? 0 : seed % sites.size();
      const EditSite& site = sites[(start + step * sites.size() / batch.rounds) % sites.size()];
      for (const Edit& edit : edits_at(site, target, variation)) {
        const std::optional<EditedFile> edited = first_to_build(builder, site, edit, loaded.bytes);
        if (!edited) continue;
        const std::string hash = edited->bytes ? sha256(*edited->bytes) : "";
        EditResult result{EditResult::End::refused, edit.kind, describe(source, target, site)};
        Problem& problem = result.problem;
        problem.message = fmt::format("{}, {}", edit.kind, edited->change);
        if (!seen.insert(edited->bytes ? hash : problem.text()).second) continue;
        if (!edited->bytes) {
          problem.message += ": " + edited->refusal;
        } else if (judge(source, *edited->bytes, result)) {
          result.end = EditResult::End::accepted;
        } else {
          append(problem.details, columns_left_alone(root, site, target));
          if (options_.keep) problem.details.push_back(keep(source, hash, *edited->bytes));
        }
        results.push_back(std::move(result));
      }
    }
    return results;
  }

  static std::vector<Edit> edits_at(const EditSite& site, const EditTarget& target,
                                    Variation variation) {
    if (target.kind == EditTarget::Kind::rows) return row_edits(site);
    if (target.kind == EditTarget::Kind::entries) return entry_edits(site, variation);
    return cell_edits(site, target.column, variation);
  }

  /// Or else the first way that was refused. A way that leaves the file as it was is no edit, as
  /// when the encoder sorts the rows that were moved.
  static std::optional<EditedFile> first_to_build(const EditBuilder& builder, const EditSite& site,
                                                  const Edit& edit, ByteSpan original) {
    std::optional<EditedFile> refused;
    for (const Edit::Way& way : edit.ways) {
      EditedFile edited = builder.build(*site.node, way);
      if (edited.bytes && !same_bytes(*edited.bytes, original)) return edited;
      if (!edited.bytes && !refused) refused = std::move(edited);
    }
    return refused;
  }

  static Problem describe(const Source& source, const EditTarget& target, const EditSite& site) {
    Problem problem{.entry = source.name + (site.entry != nullptr ? site.entry : site.node)->entry,
                    .verdict = verdict::refused,
                    .field = target.name};
    if (target.kind == EditTarget::Kind::cells && !target.schema->single)
      problem.place = fmt::format("row {} of", site.row);
    return problem;
  }

  /// Whether the reader accepts an edited file. If not, `result` says how it ended.
  bool judge(const Source& source, ByteSpan bytes, EditResult& result) const {
    Answer answer = ask(source, bytes);
    if (answer.kind == Answer::Kind::accepted) return true;
    const bool failed = answer.kind == Answer::Kind::failed;
    result.end = failed ? EditResult::End::failed : EditResult::End::rejected;
    result.problem.verdict = failed ? command_failed : edit_rejected;
    result.problem.message += ": the reader " + answer.end;
    result.problem.details = std::move(answer.last_output);
    return false;
  }

  /// The folder is named by the file's hash, so no run replaces what another has kept.
  std::string keep(const Source& source, const std::string& hash, ByteSpan bytes) const {
    const fs::path path = *options_.keep / hash.substr(0, 12) / fs::path(source.name).filename();
    write_file(path, bytes);
    kept_any_ = true;
    return "kept as " + path_text(path);
  }

  const Workspace& workspace_;
  const Corpus& corpus_;
  const EditCheckOptions& options_;
  const Format& format_;
  std::vector<EditTarget> targets_;
  TheirReader reader_;
  GameFiles story_{workspace_};
  Outcome outcome_;
  std::vector<Original> originals_;  ///< By source.
  mutable std::atomic<bool> kept_any_ = false;
};

}  // namespace
}  // namespace cross

Outcome check_edits(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const EditCheckOptions& options) {
  const Corpus corpus = Corpus::scan(workspace, paths, options.keep);
  if (options.keep) corpus.refuse_output_over_sources(*options.keep);
  return cross::EditChecker(workspace, corpus, options).run();
}

}  // namespace tor
