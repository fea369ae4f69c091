// Turns the text of an alphabet, which spells out every control, into the shorter one that people
// edit, and back.
#include "codec/layout/types/control_roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

constexpr std::string_view no_wrap_token = "{no wrap}";

/// Each is a control, a doubled brace, a space, a line feed, or a run of other characters.
using TextTokens = std::vector<std::string_view>;

TextTokens text_tokens(std::string_view text) {
  TextTokens tokens;
  while (!text.empty()) {
    const std::size_t size = text.starts_with("{{") ? 2
                             : text.front() == '{'
                                 ? std::min(text.find('}'), text.size() - 1) + 1
                                 : std::max<std::size_t>(text.find_first_of(" \n{"), 1);
    tokens.push_back(text.substr(0, size));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

/// Whether `token` is the control `name`, with any arguments.
bool is_control_named(std::string_view token, std::string_view name) {
  if (name.empty() || !token.starts_with(name) || !token.ends_with('}')) return false;
  const std::string_view rest = trim(token.substr(name.size()));
  return rest == "}" || (token[name.size()] == ' ' && rest.front() >= '0' && rest.front() <= '9');
}

class AlphabetWithRoles final : public TextEncoding {
 public:
  AlphabetWithRoles(std::shared_ptr<const TextEncoding> alphabet, ControlRoles roles)
      : alphabet_(std::move(alphabet)), roles_(std::move(roles)) {}

  std::string_view name() const override { return alphabet_->name(); }
  std::string_view nul() const override { return alphabet_->nul(); }
  std::size_t find(ByteSpan bytes, std::string_view mark) const override {
    return alphabet_->find(bytes, mark);
  }

  std::optional<std::string> decode(ByteSpan bytes) const override {
    std::optional<std::string> full = alphabet_->decode(bytes);
    if (!full) return std::nullopt;
    try {
      if (!roles_.line_break.empty()) full = with_line_feeds_as_bytes(*full);
      std::string text = without_wraps(without_lengths(*full));
      if (in_full(text) == *full) return text;
    } catch (const Error&) {
      return std::nullopt;
    }
    return std::nullopt;
  }

  std::string encode(std::string_view utf8) const override {
    return alphabet_->encode(in_full(utf8));
  }

 private:
  std::string in_full(std::string_view text) const { return with_lengths(with_wraps(text)); }

  /// Sets the character apart from the control that is shown as it.
  std::string with_line_feeds_as_bytes(std::string_view full) const {
    std::string text;
    for (const char letter : full) {
      if (letter != '\n') {
        text += letter;
        continue;
      }
      const std::string own = alphabet_->encode("\n");
      for (const std::uint8_t byte : as_bytes(own)) text += fmt::format("{{x{:02X}}}", byte);
    }
    return text;
  }

  bool is_wrap(const TextTokens& tokens, std::size_t at) const {
    return at < tokens.size() && is_control_named(tokens[at], roles_.wrap);
  }

  /// Whether a space before this token gets a wrap mark.
  bool starts_word(const TextTokens& tokens, std::size_t at) const {
    return !roles_.wrap.empty() && at < tokens.size() && tokens[at] != " " &&
           !is_wrap(tokens, at) && !is_control_named(tokens[at], roles_.line_break) &&
           !is_control_named(tokens[at], roles_.page_break);
  }

  std::string without_wraps(std::string_view full) const {
    const TextTokens tokens = text_tokens(full);
    const bool has_marks = std::ranges::any_of(
        tokens, [&](std::string_view token) { return is_control_named(token, roles_.wrap); });
    bool lacks_marks = false;
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view token = tokens[at];
      text += is_control_named(token, roles_.line_break) ? "\n" : token;
      if (token != " ") continue;
      if (starts_word(tokens, at + 1)) {
        lacks_marks = true;
        if (has_marks) text += no_wrap_token;
      } else if (starts_word(tokens, at + 2) && tokens[at + 1] == roles_.usual_wrap) {
        ++at;
      }
    }
    // One token for the whole text keeps its words together for a search.
    if (lacks_marks && !has_marks) text.insert(0, no_wrap_token);
    return text;
  }

  std::string with_wraps(std::string_view text) const {
    const bool is_unwrapped = !roles_.wrap.empty() && text.starts_with(no_wrap_token);
    TextTokens tokens = text_tokens(text.substr(is_unwrapped ? no_wrap_token.size() : 0));
    const std::string line_break = roles_.line_break + '}';
    if (!roles_.line_break.empty())
      std::ranges::replace(tokens, std::string_view("\n"), std::string_view(line_break));
    std::string full;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at] == no_wrap_token && !roles_.wrap.empty())
        throw Error{fmt::format("{} goes at the start of a text, or after a space", no_wrap_token)};
      full += tokens[at];
      if (tokens[at] != " " || !starts_word(tokens, at + 1)) continue;
      if (tokens[at + 1] == no_wrap_token) {
        ++at;
      } else if (!is_unwrapped) {
        full += roles_.usual_wrap;
      }
    }
    return full;
  }

  /// For each opener that is closed, by its place: the bytes after it, with those of its closer.
  std::map<std::size_t, std::size_t> lengths_in(const TextTokens& tokens) const {
    std::map<std::size_t, std::size_t> lengths;
    std::vector<std::pair<std::size_t, std::size_t>> open;  // Each one's place, and its end.
    std::string unmeasured;
    std::size_t size = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool opens = is_control_named(tokens[at], roles_.opener);
      if (!opens && open.empty()) continue;
      if (!opens) unmeasured += tokens[at];
      if (!opens && !is_control_named(tokens[at], roles_.closer)) continue;
      size += alphabet_->encode(unmeasured).size();
      unmeasured.clear();
      if (opens) {
        size += roles_.opener_size;
        open.emplace_back(at, size);
      } else {
        lengths[open.back().first] = size - open.back().second;
        open.pop_back();
      }
    }
    return lengths;
  }

  /// Two digits in base 255, each stored plus 1 so that it is no NUL. The brace follows them.
  static std::string length_arguments(std::size_t length) {
    return fmt::format(" {} {}}}", length / 255 + 1, length % 255 + 1);
  }

  std::string without_lengths(std::string_view full) const {
    const TextTokens tokens = text_tokens(full);
    const std::map<std::size_t, std::size_t> lengths = lengths_in(tokens);
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      text += tokens[at];
      const auto length = lengths.find(at);
      if (length == lengths.end()) continue;
      const std::string end = length_arguments(length->second);
      if (tokens[at].ends_with(end)) text.replace(text.size() - end.size(), end.size(), "}");
    }
    return text;
  }

  std::string with_lengths(std::string_view text) const {
    constexpr std::size_t longest = 255 * 255 - 1;
    const TextTokens tokens = text_tokens(text);
    const std::map<std::size_t, std::size_t> lengths = lengths_in(tokens);
    std::string full;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view token = tokens[at];
      full += token;
      if (!is_control_named(token, roles_.opener)) continue;
      const std::size_t given =
          split(token.substr(roles_.opener.size(), token.size() - roles_.opener.size() - 1), ' ')
              .size();
      if (given == roles_.opener_arguments) continue;
      if (given + 2 != roles_.opener_arguments) {
        throw Error{fmt::format("{}}} takes {}, found {}", roles_.opener,
                                counted(roles_.opener_arguments - 2, "argument"), token)};
      }
      const auto length = lengths.find(at);
      if (length == lengths.end())
        throw Error{fmt::format("{} has no {}}} after it", token, roles_.closer)};
      if (length->second > longest) {
        throw Error{
            fmt::format("{} can span at most {} bytes, found {}", token, longest, length->second)};
      }
      full.pop_back();
      full += length_arguments(length->second);
    }
    return full;
  }

  std::shared_ptr<const TextEncoding> alphabet_;
  ControlRoles roles_;
};

}  // namespace

void ControlRoles::add(const PageTable& table, const PageRow& row, std::string_view text,
                       std::size_t bytes, std::size_t arguments) {
  if (text == no_wrap_token && table.has("Role"))
    table.fail(row, fmt::format("Text: {} is taken; give the control another name", text));
  const std::string role = lower(table.cell(row, "Role"));
  if (role.empty()) return;
  const std::vector<std::string_view> words = split(role, ' ');
  std::string* const name = role == "line break"      ? &line_break
                            : role == "page break"    ? &page_break
                            : role == "opens"         ? &opener
                            : role == "closes"        ? &closer
                            : words.front() == "wrap" ? &wrap
                                                      : nullptr;
  const auto require = [&](bool holds, std::string_view message) {
    if (!holds) table.fail(row, fmt::format("Role: {}, found \"{}\"", message, role));
  };
  require(name != nullptr, "expected line break, page break, wrap, opens or closes");
  require(text.starts_with('{') && text.ends_with('}'), "expected nothing, as this is no control");
  require(name->empty(), "expected one that no other row has");
  require(name != &line_break || arguments == 0, "expected nothing, as this control has arguments");
  *name = text.substr(0, text.size() - 1);
  if (name == &opener) {
    require(arguments >= 2, "expected nothing, as this control has no two arguments for a length");
    opener_arguments = arguments;
    opener_size = bytes + arguments;
  } else if (name == &wrap) {
    require(words.size() == 1 + arguments, "expected wrap, and then each of its usual arguments");
    usual_wrap = wrap;
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::uint64_t value = parse_number(word).value_or(256);
      require(value <= 255, "expected arguments from 0 to 255");
      usual_wrap += fmt::format(" {}", value);
    }
    usual_wrap += '}';
  }
}

std::shared_ptr<const TextEncoding> with_roles(std::shared_ptr<const TextEncoding> alphabet,
                                               ControlRoles roles, const PageTable& table) {
  if (roles.opener.empty() != roles.closer.empty())
    throw PageError(table.file, table.line, "Role: a control that opens needs one that closes");
  if (roles.line_break.empty() && roles.wrap.empty() && roles.opener.empty()) return alphabet;
  return std::make_shared<AlphabetWithRoles>(std::move(alphabet), std::move(roles));
}

}  // namespace tor::layout
