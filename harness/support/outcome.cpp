#include "harness/support/outcome.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {

Problem Problem::from(std::string entry, const Refusal& refusal) {
  return {std::move(entry), verdict::refused, refusal.message,
          refusal.rule,     refusal.offset,   refusal.field};
}

Problem Problem::without_content() const {
  if (verdict == verdict::unreadable || rule.starts_with("limit.")) return *this;
  return {entry, verdict, "the details would show game content", rule, offset, field};
}

std::string Problem::text() const {
  std::string subject = file.empty() ? entry : line == 0 ? file : fmt::format("{}:{}", file, line);
  const auto add = [&](std::string_view separator, std::string_view part) {
    if (!part.empty()) subject.append(subject.empty() ? "" : separator).append(part);
  };
  add(" ", place);
  if (rule.empty()) {
    add(file.empty() ? " " : ": ", field);
    add(": ", message);
    if (offset) subject += fmt::format(" (offset {})", *offset);
    return subject;
  }
  add(": ", rule);
  if (offset) add(" ", fmt::format("at offset {}", *offset));
  add(", ", field);
  add(": ", message);
  return subject;
}

Json Problem::json() const {
  Json json = Json::Object{{"entry", entry}, {"verdict", verdict}};
  if (!rule.empty()) json.set("rule", rule);
  if (offset) json.set("offset", *offset);
  if (!place.empty()) json.set("place", place);
  if (!field.empty()) json.set("field", field);
  if (!file.empty()) json.set("file", file);
  if (line != 0) json.set("line", line);
  json.set("message", message);
  if (!details.empty()) json.set("details", details);
  return json;
}

std::string hex_excerpt(ByteSpan bytes, std::size_t offset, std::size_t size, std::uint64_t base,
                        std::size_t around) {
  offset = std::min(offset, bytes.size());
  const std::size_t start = offset - std::min(offset, around);
  const ByteSpan field = bytes.subspan(offset, std::min({size, 2 * around, bytes.size() - offset}));
  const ByteSpan rest = bytes.subspan(offset + field.size());
  const auto spaced = [](ByteSpan part) { return part.empty() ? "" : show_bytes(part); };
  return std::string(trim(fmt::format("{:06x}  {} [{}] {}", base + start,
                                      spaced(bytes.subspan(start, offset - start)), spaced(field),
                                      spaced(rest.first(std::min(rest.size(), around))))));
}

int Outcome::exit_code() const {
  int code = 0;
  for (const Problem& problem : problems) {
    if (problem.is_error()) return 2;
    if (fails(problem)) code = 1;
  }
  return code;
}

}  // namespace tor
