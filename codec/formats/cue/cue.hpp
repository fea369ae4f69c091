#pragma once

#include "codec/core/format.hpp"

namespace tor::cue {

namespace rule {
inline constexpr Rule command = "cue.command";
inline constexpr Rule argument = "cue.argument";
inline constexpr Rule order = "cue.order";
inline constexpr Rule truncated = "cue.truncated";
}  // namespace rule

const FormatInfo& info();

/// A row is a line. Its layout is the line itself, with `{column}` in place of each value.
namespace column {
enum : std::size_t { line, command, number, text, mode, minutes, seconds, frames, layout };
}

enum class Argument { name, text, mode, number, time };

inline constexpr std::string_view blanks = " \t\x1A";
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::size_t usual_digits = 2;
inline constexpr std::size_t most_digits = 9;

class Cue final : public Format {
 public:
  /// By lower-case name.
  using Commands = std::map<std::string, std::vector<Argument>, std::less<>>;

  explicit Cue(const Spec& spec);

  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;

  /// Nothing refers to a line by its number.
  MergeRules merge_rules(const Schema& /*schema*/) const override {
    return {.placeless = {column::command, column::number, column::text, column::mode,
                          column::minutes, column::seconds, column::frames, column::layout}};
  }

 private:
  void mark_page_rows(Decoder& in, const std::string& command, std::string_view mode) const;

  std::map<std::string, const PageRow*> command_rows_;  ///< These two by name, in lower case.
  std::map<std::string, const PageRow*> mode_rows_;
  Commands commands_;
  std::map<std::string, std::uint64_t> sector_sizes_;  ///< By lower-case track mode.
  const Schema& lines_;
};

}  // namespace tor::cue
