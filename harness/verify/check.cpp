#include "harness/verify/check.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "codec/core/compression.hpp"
#include "codec/core/encode.hpp"
#include "harness/diff/diff.hpp"

namespace tor {
namespace {

class Checker {
 public:
  Checker(const Workspace& workspace, const Tree& tree, const CheckOptions& options,
          FileResult& result)
      : workspace_(workspace), tree_(tree), options_(options), result_(result) {}

  void run() {
    const std::optional<Rope> rebuilt = encode_as_rope(
        options_.rows != nullptr ? *options_.rows : tree_.root,
        {.cells_checked = true,
         .observe = [this](const Node& node, const Encoded& encoded) { compare(node, encoded); },
         .clock = workspace_.clock()});
    result_.verdict = record(tree_.root);
    // Each layer was compared up to its own end, which leaves any bytes after the outermost.
    const ByteSpan trailer = tree_.root.source.subspan(tree_.root.length);
    if (result_.verdict == Verdict::identical &&
        !same_bytes(RopeView(*rebuilt).from(tree_.root.length), trailer)) {
      result_.verdict = Verdict::different;
      explain(tree_.root, *rebuilt);
    }
    if (result_.verdict == Verdict::different && result_.problems.empty()) {
      result_.problems.push_back({result_.name, verdict::different,
                                  "the export has other layers or entries than this file"});
    }
    for (const Unreached& entry : tree_.unreached) {
      result_.layers.push_back({entry.entry, 0, entry.format, Verdict::refused});
    }
  }

 private:
  void explain(const Node& node, const RopeView& parts) {
    const DecodeOptions& decoding = options_.decoding ? *options_.decoding : workspace_.decoding;
    Rope whole;
    whole.append(parts);
    const SharedBytes rebuilt = ByteStore().join(std::move(whole), decoding.spill);
    append(result_.problems,
           explain_rebuild(*workspace_.registry, decoding, result_.name, node, rebuilt));
  }

  void compare(const Node& built, const Encoded& encoded) {
    result_.streams_reused += encoded.streams_reused;
    result_.streams_compressed += encoded.streams_compressed;
    if (encoded.error && encoded.error->is_over_limit) {
      is_over_limit_ = true;
      result_.problems.push_back({.entry = result_.name + built.entry,
                                  .verdict = verdict::refused,
                                  .message = encoded.error->message,
                                  .rule = std::string(limit::row_memory.rule)});
    } else if (encoded.error) {
      const RowError& error = *encoded.error;
      result_.problems.push_back(
          options_.locate ? options_.locate(built, error)
                          : Problem{.entry = result_.name + built.entry,
                                    .verdict = verdict::different,
                                    .message = "its rows could not be encoded: " + error.message,
                                    .field = error.field});
    }
    const Node* node =
        options_.rows != nullptr ? tree_.root.find(built.entry, built.layer) : &built;
    if (node == nullptr || !encoded.bytes || node->holds_refusal()) return;
    const Stage stage(workspace_.clock(), "compare");
    // An export made by an older program may carry an entry that is now decoded, padding and all.
    const bool carried_now_known = built.carried() && !node->carried();
    const ByteSpan expected = carried_now_known ? node->source : node->consumed();
    const bool same = same_bytes(*encoded.bytes, expected);
    rebuilt_[node] = {same, carried_now_known, encoded.tally, encoded.reused_bytes};
    const bool inner_fault = std::ranges::any_of(node->children, [&](const Node& child) {
      return rebuilt_.contains(&child) && !rebuilt_[&child].same;
    });
    if (!same && !inner_fault) explain(*node, *encoded.bytes);
  }

  Verdict record(const Node& node) {
    const Rebuilt rebuilt = rebuilt_[&node];
    Verdict verdict = node.holds_refusal() ? Verdict::refused
                      : rebuilt.same       ? Verdict::identical
                      : is_over_limit_     ? Verdict::refused
                                           : Verdict::different;
    result_.tally += rebuilt.tally;
    result_.reused += rebuilt.reused;
    if (node.carried() || rebuilt.only_carried) {
      const bool unknown = node.carried() && !node.left_out;
      ++result_.carried_entries;
      if (!unknown) ++result_.not_decoded;
      result_.carried.push_back(
          {unknown ? CarriedPart::Kind::unknown_format : CarriedPart::Kind::not_decoded,
           result_.name + node.entry, node.source.size()});
      return verdict;
    }
    const std::size_t place = result_.layers.size();
    result_.layers.push_back(
        {node.entry, node.layer, node.format, verdict, rebuilt.tally, rebuilt.reused, node.path});
    if (node.refusals.empty()) describe(node);
    for (const Node& child : node.children) verdict = std::max(verdict, record(child));
    return result_.layers[place].verdict = verdict;
  }

  void describe(const Node& node) {
    for (const Remark& remark : node.remarks) {
      result_.remarks.push_back(fmt::format("{}{}: {}", result_.name, node.entry, remark.message));
    }
    for (const CarriedSpan& span : node.large_carried) {
      result_.carried.push_back({CarriedPart::Kind::span, result_.name + node.entry, span.size,
                                 fmt::format("{} {}", node.format->name(), span.field),
                                 span.offset});
    }
    for (const auto& [name, kept] : node.content.kept) {
      if (node.is_layout_note(name, kept)) {
        ++result_.layout_notes[fmt::format("{} {}", node.format->name(), name.name)];
      }
      if (options_.recompress && is_zlib_stream(kept))
        ++result_.zlib_settings[search_zlib_settings(kept, workspace_.clock())];
    }
  }

  struct Rebuilt {
    bool same = false;
    bool only_carried = false;
    Tally tally;
    std::uint64_t reused = 0;
  };

  const Workspace& workspace_;
  const Tree& tree_;
  bool is_over_limit_ = false;  ///< Some layer was too large to write, and so none around it was.
  const CheckOptions& options_;
  FileResult& result_;
  std::unordered_map<const Node*, Rebuilt> rebuilt_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{"skipped", "identical", verdict::different,
                                                  verdict::refused, verdict::unreadable};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string CarriedPart::what() const {
  if (kind == Kind::span) return fmt::format("{} at offset {}", field, offset);
  return kind == Kind::not_decoded ? "not decoded" : "of no known format";
}

Json CarriedPart::json() const {
  constexpr std::array<std::string_view, 3> kinds{"unknown_format", "not_decoded", "span"};
  Json json = Json::Object{
      {"entry", entry}, {"kind", kinds.at(static_cast<std::size_t>(kind))}, {"size", size}};
  if (kind == Kind::span) json.set("field", field).set("offset", offset);
  return json;
}

bool is_zlib_stream(const Kept& kept) {
  return kept.payload && is_deflate(kept.method);
}

std::string search_zlib_settings(const Kept& stream, StageClock* clock) {
  const Stage stage(clock, "search zlib settings");
  return find_zlib_settings(stream.method, stream.bytes, *stream.payload).value_or("");
}

FileResult check(const Workspace& workspace, const Source& source, const Loaded& loaded,
                 const CheckOptions& options) {
  FileResult result{source.name, loaded.size, loaded.sha256};
  std::optional<Problem> problem = loaded.problem;
  if (!loaded.hint.empty())
    result.warnings.push_back(fmt::format("{}: skipped, but it {}", source.name, loaded.hint));
  if (loaded.tree) {
    result.problems = refusals_in(*loaded.tree, source);
    try {
      Checker(workspace, *loaded.tree, options, result).run();
    } catch (const std::bad_alloc&) {
      problem = Problem::from(source.name, out_of_memory());
    }
  }
  if (problem) {
    result.verdict = problem->verdict == verdict::refused ? Verdict::refused : Verdict::unreadable;
    result.problems.push_back(*problem);
  }
  return result;
}

}  // namespace tor
