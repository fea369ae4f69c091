#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "codec/core/format.hpp"
#include "codec/core/limits.hpp"
#include "harness/support/pieces.hpp"

/// The text of golden rows. Each table has a line with its name and those of its columns, and then
/// a line for each row. A row holds no name, so that a rename leaves it alone.
namespace tor {

/// What stands for bytes that are not stored: "sha256:HASH/SIZE".
std::string pin_of(ByteSpan bytes);

/// Gives the bytes of a pin, which outlive what is read; or throws.
using PinSource = std::function<ByteSpan(std::string_view pin)>;

/// Calls `visit` for all the bytes that a golden of this content pins.
void for_pinned_bytes(const Content& content, const std::function<void(ByteSpan)>& visit);

/// A pin, or "x" and hex for a short layout note.
std::string kept_text(const KeptName& name, const Kept& kept);

/// The inverse, with new bytes owned by `tree`. Throws Json::Error.
ByteSpan read_kept_text(std::string_view text, const PinSource& pins, Tree& tree);

/// The stored tables of `content`, which must outlive the result.
Pieces write_compact_rows(const Content& content);

/// Whether the text is that of these rows, but for its line ends.
bool is_compact_text_of(const Content& content, Pieces saved);

/// Adds the tables to a node that has its format. Throws Json::Error, with the line.
void read_compact_rows(Pieces text, Node& node, const Limits& limits, const PinSource& pins);

}  // namespace tor
