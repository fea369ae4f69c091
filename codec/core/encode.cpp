#include "codec/core/encode.hpp"

#include <fmt/format.h>

#include "codec/core/encoder.hpp"
#include "codec/core/format.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"

namespace tor {
namespace {

void check_cells(const Table& table) {
  const std::vector<std::size_t> columns = stored_columns(table.schema());
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const std::size_t column : columns) {
      if (block_in(table, row, column) != nullptr) continue;
      if (table[row].is_null(column) && table.schema().columns[column].nullable) continue;
      if (table[row].is_null(column))
        table.reject(row, table.schema().columns[column].name, "expected a value, found null");
      if (std::string misfit = table.misfit(column, table[row][column]); !misfit.empty()) {
        table.reject(row, table.schema().columns[column].name, std::move(misfit));
      }
    }
  }
}

/// A loose entry that came with its pack's padding gets that of its new length.
void write_trailer(const Node& node, Encoder& out) {
  const auto trailer = node.content.kept.find({KeptKind::note, std::string(trailer_note)});
  if (trailer == node.content.kept.end()) return;
  const Kept& kept = trailer->second;
  // Nothing says that such zeros are padding. They may be the NUL of the last string.
  const bool follows =
      node.format->info().padded_to == 0 && all_zero(kept.bytes) && !out.normalizing();
  const std::uint64_t length = follows ? kept.length : out.size();
  if (!follows && !node.is_layout_note(trailer->first, kept)) {
    out.zeros(node.format->pack_padding(length));
  } else if (const std::optional<ByteSpan> unmoved = out.note(trailer_note, length)) {
    out.write_carried(*unmoved);
  } else {
    out.padding(trailer_note, 0, length);
  }
}

/// Holds the counts against the output. Those that claim more than was written are all void.
void audit_counts(const Tally& declared, std::uint64_t length, Encoded& result) {
  std::uint64_t left = length + result.payload_bytes;
  for (const std::uint64_t part :
       {declared.typed, declared.derived, declared.carried, result.inner_bytes, result.reused_bytes,
        result.compressed_bytes}) {
    if (part > left) {
      result.inner_bytes = result.reused_bytes = result.compressed_bytes = 0;
      result.tally.carried = result.undeclared_bytes = length;
      return;
    }
    left -= part;
  }
  result.tally = declared;
  result.tally.carried += left;
  result.undeclared_bytes = left;
}

void run_encoder(const Node& node, Encoder& out, const EncodeOptions& options, Encoded& result) {
  const Stage stage(options.clock, "encode", node.format->name());
  for (const Table& table : stored_tables(node.content)) {
    if (table.schema().single && table.size() != 1) {
      throw RowError{.table = table.schema().name,
                     .message = fmt::format("expected one row, found {}", table.size())};
    }
    if (!options.cells_checked) check_cells(table);
  }
  node.format->encode(out);
  if (const std::size_t unnamed = node.children.size() - result.members.size(); unnamed > 0) {
    throw RowError{.message = fmt::format("no row names {} of its {} inner entries", unnamed,
                                          node.children.size())};
  }
  const std::size_t length = out.size();
  if (!node.carried()) write_trailer(node, out);
  out.report_dropped_notes(node);
  audit_counts(out.tally(), out.size(), result);
  result.bytes = RopeView(out.rope(), 0, length);
}

std::optional<EncodedInner> encode_node(const Node& node, const EncodeOptions& options) {
  bool whole = node.refusals.empty();
  std::vector<EncodedInner> inner;
  inner.reserve(node.children.size());
  for (const Node& child : node.children) {
    if (std::optional<EncodedInner> output = encode_node(child, options)) {
      inner.push_back(std::move(*output));
    } else {
      whole = false;
    }
  }
  Encoded result;
  Encoder out(node.content, inner, options, result);
  try {
    if (whole) run_encoder(node, out, options, result);
  } catch (RowError& error) {
    result.error = std::move(error);
  }
  if (options.observe) options.observe(node, result);
  if (!result.bytes) return std::nullopt;
  return EncodedInner{std::move(out.rope()), node.carried(), result.footprint, node.index};
}

}  // namespace

std::optional<Rope> encode_as_rope(const Node& root, const EncodeOptions& options) {
  std::optional<EncodedInner> output = encode_node(root, options);
  return output ? std::optional(std::move(output->bytes)) : std::nullopt;
}

std::optional<Bytes> encode(const Node& root, const EncodeOptions& options) {
  std::optional<Rope> rope = encode_as_rope(root, options);
  return rope ? std::optional(std::move(*rope).joined()) : std::nullopt;
}

}  // namespace tor
