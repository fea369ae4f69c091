#include "harness/jobs/golden/gate_file.hpp"

#include "codec/base/text.hpp"
#include "codec/core/encode.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/golden/earlier_reading.hpp"
#include "harness/jobs/golden/row_use.hpp"
#include "harness/jobs/golden/scope.hpp"
#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// Checks one source whose hash is the locked one.
class FileGate {
 public:
  FileGate(const GateContext& context, const DecodeOptions& decoding, const Loaded& loaded,
           GatedFile& gated)
      : context_(context),
        decoding_(decoding),
        loaded_(loaded),
        gated_(gated),
        name_(gated.result.name),
        golden_(context.set.records.at(name_)),
        earlier_(loaded.tree ? read_as_earlier(*context.workspace.registry, name_,
                                               loaded.tree->root, golden_, decoding)
                             : std::nullopt),
        now_(earlier_ ? record_of(earlier_->tree.root, loaded.sha256, decoding)
                      : record_of(loaded, decoding)),
        scope_(golden_, now_, decoding.only_format) {}

  void run() {
    gated_.narrowed = scope_.narrowed();
    if (scope_.empty()) return;
    for (const LayerRecord& layer : golden_.layers) {
      if (!scope_.holds(layer.entry, layer.layer)) continue;
      places_[&layer] = gated_.layers.size();
      gated_.layers.push_back({&layer, context_.set.tables.pages_of(layer)});
    }
    if (golden_.layers.empty() && loaded_.tree && !loaded_.tree->root.holds_refusal()) {
      gated_.now_decoded.push_back(name_);
      report_failed_rebuilds();
      return;
    }
    if (golden_.layers.empty() != now_.layers.empty()) {
      const auto outcome = [](const FileRecord& file) {
        return file.layers.empty() ? "skipped, of no known format" : file.layers.front().outcome();
      };
      add("", verdict::verdict_changed, fmt::format("{} -> {}", outcome(golden_), outcome(now_)));
      return;
    }
    if (golden_.layers.empty()) return;
    DecodedLayers decoded(decoded_root(), now_);
    try {
      if (!context_.set.hashes_only) {
        if (scope_.narrowed()) decoded.add_reading(decode_all_formats());
        content_ = read_golden_content(context_.workspace, context_.folder, context_.set,
                                       context_.formats, name_, decoded);
      }
    } catch (const Failure& failure) {
      add("", verdict::golden_damaged,
          context_.hide_content ? "its golden rows are damaged" : failure.what());
    }
    compare_records();
    report_failed_rebuilds();
    if (content_) encode_golden_rows(decoded);
    report_redefined_rows();
    if (!earlier_) return;
    for (const std::string& entry : earlier_->now_decoded)
      gated_.now_decoded.push_back(name_ + entry);
  }

 private:
  const Node& decoded_root() const { return (earlier_ ? earlier_->tree : *loaded_.tree).root; }

  /// A container is encoded with all of its entries, so it needs the pinned bytes of those too
  /// that --format leaves out.
  const Node& decode_all_formats() {
    DecodeOptions options = decoding_;
    options.only_format = golden_.only_format();
    const Registry& registry = *context_.workspace.registry;
    all_formats_ = decode(registry, name_, loaded_.bytes, options);
    all_earlier_ = read_as_earlier(registry, name_, all_formats_.root, golden_, options);
    return (all_earlier_ ? all_earlier_->tree : all_formats_).root;
  }

  void report_failed_rebuilds() {
    for (const Problem& problem : gated_.result.problems) {
      if (problem.verdict != verdict::different) continue;
      add_explained({problem}, verdict::bytes_changed, "it no longer rebuilds to its source");
      faulty_.insert(problem.entry.substr(name_.size()));
    }
  }

  /// Equal rows can still mean something else, as when a combiner has another formula.
  void report_redefined_rows() {
    std::vector<std::pair<const LayerRecord*, const PageChange*>> suspects;
    std::set<const PageChange*> changes;
    for (const GatedLayer& layer : gated_.layers) {
      if (layer.golden->is_refused() || already_reported(layer.golden->entry)) continue;
      for (const PageRecord* page : layer.pages) {
        for (const PageChange& change : context_.history.changes_of(*page)) {
          if (change.redefined_table == nullptr) continue;
          suspects.emplace_back(layer.golden, &change);
          changes.insert(&change);
        }
      }
    }
    if (suspects.empty()) return;
    DecodeOptions options = decoding_;
    if (earlier_) options.guide = &earlier_->tree.root;
    const RowUse use(*context_.workspace.registry, name_, loaded_.bytes, options, changes);
    for (const auto& [layer, change] : suspects) {
      if (use.bears_on(*change, *layer))
        add(layer->entry, verdict::rows_changed, "its rows mean something else: " + change->text());
    }
  }

  void add(const std::string& entry, std::string_view verdict, std::string message) {
    gated_.problems.push_back({name_ + entry, verdict, std::move(message)});
    faulty_.insert(entry);
  }

  void add_explained(std::vector<Problem> problems, std::string_view verdict,
                     std::string_view summary) {
    for (Problem& problem : problems) {
      if (context_.hide_content) {
        const bool repeats = !gated_.problems.empty() &&
                             gated_.problems.back().entry == problem.entry &&
                             gated_.problems.back().verdict == verdict;
        if (repeats) continue;
        problem = problem.without_content();
        problem.message = summary;
      }
      problem.verdict = verdict;
      gated_.problems.push_back(std::move(problem));
    }
  }

  /// Whether this entry, or one around it, has a problem that explains any inside it.
  bool already_reported(std::string entry) const {
    for (; !faulty_.contains(entry); entry.resize(entry.rfind('#'))) {
      if (entry.find('#') == entry.npos) return false;
    }
    return true;
  }

  void compare_records() {
    auto unseen = golden_.index();
    for (const LayerRecord& layer : now_.layers) {
      const auto found = unseen.extract({layer.entry, layer.layer});
      if (!scope_.holds(layer.entry, layer.layer)) continue;
      if (found) {
        compare_layer(*found.mapped(), layer);
      } else if (!already_reported(layer.entry)) {
        add(layer.entry, verdict::verdict_changed, "no such entry -> " + layer.outcome());
      }
    }
    for (const auto& [key, layer] : unseen) {
      if (!scope_.holds(layer->entry, layer->layer) || already_reported(layer->entry)) continue;
      add(layer->entry, verdict::verdict_changed, layer->outcome() + " -> no such entry");
    }
  }

  void compare_layer(const LayerRecord& golden, const LayerRecord& now) {
    const Node& node = *decoded_root().find(now.entry, now.layer);
    const Node* stored = content_ ? content_->tree.root.find(now.entry, now.layer) : nullptr;
    if (golden.format != now.format || golden.rule != now.rule) {
      add(now.entry, verdict::verdict_changed,
          fmt::format("{} -> {}", golden.outcome(), now.outcome()));
      if (node.refusals.empty()) return;
      const Refusal& refusal = node.refusals.front();
      Problem& problem = gated_.problems.back();
      problem.message = fmt::format("now refused; the golden says {}", golden.outcome());
      for (const Problem& found : gated_.result.problems) {
        if (context_.hide_content || found.entry != problem.entry || found.rule != refusal.rule ||
            found.offset != refusal.offset)
          continue;
        problem.details = found.details;
        problem.show = found.show;
      }
      if (!context_.hide_content) problem.details.insert(problem.details.begin(), refusal.message);
      problem.rule = refusal.rule;
      problem.offset = refusal.offset;
      problem.field = refusal.field;
    } else if (golden.verdict != now.verdict) {
      // The container has gained or lost a refusal, which the entry inside it reports.
    } else if (golden.bytes != now.bytes) {
      add(now.entry, verdict::bytes_changed,
          fmt::format("the {} layer is cut from the same source as other bytes than before",
                      now.format));
    } else if (!version_1::comparable_hashes(golden.rows, node.content, now.rows)
                    .same_but_for_names(now.rows)) {
      constexpr std::string_view summary = "the same bytes now decode to other rows";
      std::vector<Problem> explained;
      if (stored != nullptr && stored->refusals.empty())
        explained = explain_rows(*context_.workspace.registry, decoding_, name_, *stored, node);
      if (explained.empty())
        explained.push_back({name_ + now.entry, verdict::different, std::string(summary)});
      add_explained(std::move(explained), verdict::rows_changed, summary);
      faulty_.insert(now.entry);
    } else {
      // The note itself is among the rows, so only what is made of it has changed.
      if (split(golden.stock, ' ').size() < split(now.stock, ' ').size())
        gated_.now_stock.push_back(name_ + now.entry);
      compare_names(golden, now, node);
    }
  }

  void compare_names(const LayerRecord& golden, const LayerRecord& now, const Node& node) {
    const NameChanges* changes = context_.history.name_changes(golden, now, node);
    if (changes == nullptr) {
      if (golden.names != now.names) ++gated_.unknown_names;
      return;
    }
    if (!changes->moves.empty() || !changes->renames.empty())
      gated_.layers[places_.at(&golden)].names = changes;
    std::vector<std::string> felt;
    for (const std::vector<NameMove>* list : {&changes->moves, &changes->losses}) {
      for (const NameMove& move : *list) {
        if (move.shows_in(node.content)) felt.push_back(move.text);
      }
    }
    if (!felt.empty()) add(now.entry, verdict::rows_changed, join(felt, "; "));
  }

  /// The other direction, which does not pass through the decoder.
  void encode_golden_rows(const DecodedLayers& decoded) {
    constexpr std::string_view summary = "the golden rows no longer encode to the golden bytes";
    const auto records = golden_.index();
    const auto has_other_bytes = [&](const Node& node, const Encoded& encoded) {
      const LayerRecord& golden = *records.at({node.entry, node.layer});
      return encoded.bytes && !decoded.like(golden).has_hash(*encoded.bytes, golden.bytes);
    };
    const auto observe = [&](const Node& node, const Encoded& encoded) {
      const auto inner = faulty_.lower_bound(node.entry);
      if (inner != faulty_.end() && (*inner + '#').starts_with(node.entry + '#')) return;
      if (!scope_.holds(node.entry, node.layer)) {
        // Its containers would be blamed for it.
        if (encoded.error || has_other_bytes(node, encoded)) faulty_.insert(node.entry);
      } else if (encoded.error) {
        add_explained({{name_ + node.entry, verdict::different,
                        fmt::format("{}: {}", summary, encoded.error->message)}},
                      verdict::bytes_changed, summary);
        faulty_.insert(node.entry);
      } else if (has_other_bytes(node, encoded)) {
        add(node.entry, verdict::bytes_changed, std::string(summary));
        const LayerRecord& golden = *records.at({node.entry, node.layer});
        const DecodedLayer now = decoded.like(golden);
        if (context_.hide_content || node.carried() || node.format->is_container() ||
            now.node == nullptr || now.record->bytes != golden.bytes)
          return;
        const ByteSpan bytes = now.node->consumed();
        Bytes room;
        const ByteSpan rebuilt = encoded.bytes->flat(room);
        const std::size_t at = std::ranges::mismatch(bytes, rebuilt).in1 - bytes.begin();
        gated_.problems.back().offset = at;
        gated_.problems.back().details = {hex_excerpt(bytes, at, 1) + "  |  " +
                                          hex_excerpt(rebuilt, at, 1)};
      }
    };
    encode_as_rope(content_->tree.root,
                   {.cells_checked = true, .observe = observe, .clock = decoding_.clock});
  }

  const GateContext& context_;
  const DecodeOptions& decoding_;
  const Loaded& loaded_;
  GatedFile& gated_;
  const std::string& name_;
  const FileRecord& golden_;
  std::optional<EarlierReading> earlier_;
  FileRecord now_;  ///< Of the earlier reading, if there is one.
  GateScope scope_;
  Tree all_formats_;
  std::optional<EarlierReading> all_earlier_;
  std::optional<GoldenContent> content_;
  std::map<const LayerRecord*, std::size_t> places_;  ///< In `gated_.layers`.
  std::set<std::string> faulty_;
};

}  // namespace

GatedFile gate_file(const GateContext& context, const Source& source, const Loaded& loaded,
                    const DecodeOptions& decoding) {
  GatedFile gated{check(context.workspace, source, loaded, {.decoding = &decoding})};
  const auto locked = context.set.lock.find(source.name);
  if (gated.result.verdict == Verdict::unreadable) {
    gated.problems = gated.result.problems;
  } else if (locked == context.set.lock.end()) {
    if (gated.result.verdict == Verdict::skipped) return gated;
    gated.problems.push_back(
        {source.name, verdict::source_new, "the golden set does not have it; tor accept adds it"});
  } else if (locked->second != loaded.sha256) {
    gated.problems.push_back(
        {source.name, verdict::source_changed,
         fmt::format("expected SHA-256 {}, found {}; if that is meant, run tor accept",
                     locked->second, loaded.sha256)});
    const FileRecord now = record_of(loaded, decoding);
    const GateScope scope(context.set.records.at(source.name), now, decoding.only_format);
    const auto golden = context.set.records.at(source.name).index();
    for (const LayerRecord& layer : now.layers) {
      if (!scope.holds(layer.entry, layer.layer)) continue;
      const auto before = golden.find({layer.entry, layer.layer});
      std::vector<std::string>& details = gated.problems.back().details;
      if (layer.entry.empty() || details.size() == 10) continue;
      if (before == golden.end() || before->second->bytes != layer.bytes) {
        details.push_back(fmt::format("{} ({}) has other bytes", layer.entry, layer.format));
      }
    }
  } else {
    FileGate(context, decoding, loaded, gated).run();
    const auto memory =
        std::ranges::find(gated.result.problems, out_of_memory().rule, &Problem::rule);
    if (gated.problems.empty() && memory != gated.result.problems.end()) {
      gated.problems.push_back(
          {source.name, verdict::verdict_changed, memory->message, memory->rule});
    }
  }
  return gated;
}

}  // namespace tor
