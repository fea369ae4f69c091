#include "harness/jobs/cross_check/trial.hpp"

#include <fmt/format.h>

#include "codec/base/wording.hpp"
#include "codec/core/encode.hpp"
#include "codec/core/probe.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/cross_check/rows_stream.hpp"

namespace tor::cross {
namespace {

class Trial {
 public:
  Trial(const TheirCommand& command, const Subject& subject, Results& results)
      : command_(command),
        subject_(subject),
        results_(results),
        node_(subject.node),
        registry_(*subject.workspace.registry),
        options_(subject.workspace.decoding) {}

  void run() {
    if (!node_.refusals.empty()) return offer_refused_entry();
    const Bytes rows = write_stream(node_);
    rows_size_ = rows.size();
    const bool decodes = check_rows();
    check_bytes(rows);
    // A command that takes no sound entry would get every probe right.
    if (decodes) {
      offer_probes();
    } else {
      ++results_.unprobed;
    }
  }

 private:
  using Answer = TheirCommand::Answer;

  void add(std::string_view verdict, std::string message, const Answer& answer, Rule rule = {}) {
    results_.problems.push_back({.entry = subject_.name(),
                                 .verdict = verdict,
                                 .message = std::move(message),
                                 .rule = std::string(rule),
                                 .details = answer.last_errors});
  }

  /// Reports it if not.
  bool has_output(const Answer& answer, std::string_view verb, std::string_view input) {
    if (answer.kind == Answer::Kind::failed) {
      add(command_failed, fmt::format("{} {}", verb, answer.failure), answer);
    } else if (answer.kind == Answer::Kind::refused) {
      add(wrongly_refused, fmt::format("{} refused {}", verb, input), answer);
    }
    return answer.kind == Answer::Kind::gave;
  }

  Answer their_decode(ByteSpan bytes) const {
    const Stage stage(options_.clock, "their decode");
    return command_.decode(node_.format->name(), bytes, rows_size_);
  }

  /// Returns whether the command gave rows, right or wrong.
  bool check_rows() {
    const Answer answer = their_decode(node_.consumed());
    if (!has_output(answer, "decode", "an entry that tor accepts")) {
      results_.rows.add(false);
      return false;
    }
    std::vector<Problem> problems = compare_stream(subject_, answer.output);
    const bool rubbish = std::ranges::count(problems, command_failed, &Problem::verdict) > 0;
    results_.rows.add(problems.empty());
    if (!problems.empty()) append(problems.front().details, answer.last_errors);
    append(results_.problems, std::move(problems));
    return !rubbish;
  }

  void check_bytes(ByteSpan rows) {
    const Answer answer = [&] {
      const Stage stage(options_.clock, "their encode");
      return command_.encode(node_.format->name(), rows, node_.length);
    }();
    const bool gave = has_output(answer, "encode", "tor's rows");
    const bool same = gave && same_bytes(answer.output, node_.consumed());
    const bool stock = gave && !same && is_stock_form(answer.output);
    results_.bytes.add(same || stock);
    if (stock) ++results_.in_stock_layout;
    if (!gave || same || stock) return;
    std::vector<Problem> problems;
    if (as_text(answer.output).starts_with(as_text(node_.consumed()))) {
      const ByteSpan more = ByteSpan(answer.output).subspan(node_.length);
      problems.push_back({.message = fmt::format("encode added {} after the entry's end: {}",
                                                 counted(more.size(), "byte"), show_bytes(more)),
                          .offset = node_.length});
    } else {
      problems = explain_rebuild(registry_, options_, subject_.file, node_, answer.output);
    }
    append(problems.at(0).details, answer.last_errors);
    for (Problem& problem : problems) {
      problem.entry = subject_.name();
      problem.verdict = bytes_differ;
    }
    append(results_.problems, std::move(problems));
  }

  Tree decode_again(ByteSpan bytes, bool ranges) const {
    DecodeOptions options = options_;
    options.guide = &node_;
    options.ranges = ranges;
    return decode(registry_, subject_.file, bytes, options);
  }

  /// Rows do not hold layout notes, so an entry that has some may come back without them.
  bool is_stock_form(ByteSpan bytes) const {
    if (std::ranges::none_of(node_.content.kept, [&](const auto& kept) {
          return node_.is_layout_note(kept.first, kept.second);
        })) {
      return false;
    }
    const std::optional<Bytes> stock = encode(node_, {.normalize = true, .cells_checked = true});
    return stock && same_bytes(decode_again(*stock, false).root.consumed(), bytes);
  }

  void offer_probes() {
    const Tree traced = decode_again(node_.source, true);
    if (!traced.root.refusals.empty()) {
      // Its ranges did not fit in the limits.
      results_.problems.push_back(Problem::from(subject_.name(), traced.root.refusals.front()));
      return;
    }
    for (const Rule rule : node_.format->compiled_info().rules) {
      const ProbeResult probe = run_probe(registry_, subject_.file, traced.root, rule, options_);
      if (probe.refused_by != rule) continue;
      const std::size_t at =
          std::ranges::mismatch(node_.consumed(), probe.damaged).in2 - probe.damaged.begin();
      offer(rule, probe.damaged, "a copy that was damaged to break this rule", at,
            hex_excerpt(node_.consumed(), at, 1) + "  |  " + hex_excerpt(probe.damaged, at, 1));
    }
  }

  void offer_refused_entry() {
    const Refusal& refusal = node_.refusals.front();
    if (std::ranges::count(node_.format->compiled_info().rules, refusal.rule) == 0) return;
    // No entry's rows are this many times its size.
    rows_size_ = 64 * node_.source.size();
    offer(refusal.rule, node_.source, "this entry, which breaks the rule", refusal.offset,
          hex_excerpt(node_.source, refusal.offset, 1));
  }

  void offer(Rule rule, ByteSpan bad, std::string_view what, std::size_t offset,
             const std::string& excerpt) {
    const Answer answer = their_decode(bad);
    results_.probes[std::string(rule)].add(answer.kind == Answer::Kind::refused);
    if (answer.kind == Answer::Kind::refused) return;
    if (answer.kind == Answer::Kind::gave) {
      add(lenient, fmt::format("decode accepted {}", what), answer, rule);
    } else {
      add(command_failed, fmt::format("given {}, decode {}", what, answer.failure), answer, rule);
    }
    Problem& problem = results_.problems.back();
    problem.offset = offset;
    problem.details.insert(problem.details.begin(), excerpt);
  }

  const TheirCommand& command_;
  const Subject& subject_;
  Results& results_;
  const Node& node_;
  const Registry& registry_;
  const DecodeOptions& options_;
  std::uint64_t rows_size_ = 0;
};

}  // namespace

void try_command(const TheirCommand& command, const Subject& subject, Results& results) {
  Trial(command, subject, results).run();
}

}  // namespace tor::cross
