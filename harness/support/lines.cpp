#include "harness/support/lines.hpp"

#include "codec/base/text.hpp"

namespace tor {
namespace {

class Normaliser {
 public:
  explicit Normaliser(Pieces saved) : saved_(std::move(saved)) {}

  ByteSpan operator()() {
    while (!ended_) {
      const ByteSpan piece = saved_();
      ended_ = piece.empty();
      const bool needs_nothing = encoding_ == Encoding::utf8 && held_.empty() &&
                                 as_text(piece).find('\r') == std::string_view::npos;
      if (needs_nothing) return piece;
      held_.append(piece);
      if (!encoding_ && !read_mark()) continue;
      const ByteSpan ready = ByteSpan(held_).first(ended_ ? held_.size() : settled_length());
      converted_ = with_plain_line_ends(to_utf8(ready, *encoding_));
      held_ = Bytes(ByteSpan(held_).subspan(ready.size()));
      if (!converted_.empty()) return converted_;
    }
    return {};
  }

 private:
  bool read_mark() {
    constexpr std::size_t longest_mark = 3;
    if (held_.size() < longest_mark && !ended_) return false;
    ByteSpan text = held_;
    encoding_ = take_byte_order_mark(text);
    held_ = Bytes(text);
    return true;
  }

  /// Leaves out what the next piece could change: half a character, or the CRs of a CR CR LF.
  std::size_t settled_length() const {
    const std::size_t width = encoding_ == Encoding::utf8 ? 1 : 2;
    std::size_t length = held_.size() / width * width;
    const auto last_unit = [&]() -> std::uint64_t {
      if (length == 0) return 0;
      const std::uint64_t unit = load_le(held_.data() + length - width, width);
      return encoding_ == Encoding::utf16_big ? (unit & 0xFF) << 8 | unit >> 8 : unit;
    };
    const bool opens_pair = last_unit() >> 10 == 0x36;
    if (opens_pair) return length - width;
    for (int count = 0; count < 2 && last_unit() == '\r'; ++count) length -= width;
    return length;
  }

  Pieces saved_;
  std::optional<Encoding> encoding_;
  Bytes held_;
  Bytes converted_;
  bool ended_ = false;
};

}  // namespace

Pieces normalised(Pieces saved) {
  return Normaliser(std::move(saved));
}

Lines::Lines(Pieces saved, std::uint64_t longest)
    : pieces_(normalised(std::move(saved))), longest_(longest) {}

std::optional<std::string_view> Lines::next() {
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos) {
    const std::size_t searched = unread_.size();
    if (!read_more()) break;
    end = unread_.find('\n', searched);
  }
  return take(end);
}

std::optional<std::string_view> Lines::rest() {
  while (read_more()) {
  }
  return take(unread_.size());
}

bool Lines::read_more() {
  if (ended_ || unread_.size() > longest_) return false;
  const ByteSpan piece = pieces_();
  ended_ = piece.empty();
  if (ended_) return false;
  const std::size_t kept = unread_.size();
  if (kept > 0 && as_bytes(unread_).data() != held_.data()) {
    std::memmove(held_.data(), unread_.data(), kept);
  }
  held_.truncate(kept);
  held_.append(piece);
  held_.append(padding, ' ');
  unread_ = as_text(held_).substr(0, kept + piece.size());
  return true;
}

std::optional<std::string_view> Lines::take(std::size_t length) {
  if (unread_.empty()) return std::nullopt;
  const std::string_view line = unread_.substr(0, length);
  ended_ = ended_ || line.size() > longest_;
  unread_.remove_prefix(line.size() > longest_ ? unread_.size()
                                               : std::min(unread_.size(), line.size() + 1));
  return line;
}

}  // namespace tor
