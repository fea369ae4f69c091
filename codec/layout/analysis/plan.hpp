#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "codec/layout/analysis/fast_paths.hpp"
#include "codec/layout/analysis/outline_fields.hpp"
#include "codec/layout/analysis/rules.hpp"
#include "codec/layout/analysis/schemas.hpp"

namespace tor::layout {

/// A page and all that the passes have found, which is what the reader and the writer follow. Each
/// pass takes the results above it that it needs, and changes none. Throws PageError.
struct Plan {
  explicit Plan(std::shared_ptr<const model::Page> parsed) : page(std::move(parsed)) {}
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const std::shared_ptr<const model::Page> page;
  const FieldTree tree = build_tree(*page);
  const Sizes sizes = find_sizes(tree);
  const Formulas formulas = resolve_names(tree, sizes);
  const Timings timings = find_timings(tree, formulas);
  const Visibilities visibilities{tree, formulas};
  const Constants constants = find_constants(tree, sizes, formulas);
  const Parallels parallels = find_parallel_arrays(tree, sizes, formulas);
  const Derivations derived =
      find_derived(tree, {sizes, formulas, timings, visibilities, constants, parallels});
  const Tables tables = lay_out_tables(*page, tree, formulas, parallels, derived);
  const std::vector<Mark> marks = find_marks(tree, sizes);
  const Rules rules = list_rules(*page, tree, sizes, formulas, constants, parallels, marks);
  const Slots slots = assign_slots(tree, formulas, parallels, derived);
  const FastPaths fast_paths = find_fast_paths(
      tree, {sizes, formulas, timings, constants, parallels, derived, tables, slots});
  const std::vector<Schema> schemas =
      complete_schemas(tree, formulas, parallels, derived, tables, fast_paths);
  const PerField<Outline::Field> outline_fields = describe_fields(tree, formulas, tables, schemas);

  /// Whether anything asks where the size around it ends, which the writer must then track.
  const bool needs_limits = std::ranges::any_of(tree, [this](const Field& field) {
    bool found =
        field.kind == Kind::slack || (field.kind == Kind::substream && sizes[field].checks_size);
    for (const Formula& one : formulas.by_field[field])
      one.for_each_operand(
          [&](const Operand& used) { found = found || used.aspect == Aspect::limit; });
    return found;
  });

  const Field& root() const { return tree.front(); }
  const Formula& formula(const Field& field, Clause clause) const {
    return formulas.of(field, clause);
  }
  const Solution& solution(const Formula& of) const {
    return derived[*of.field].solution(of.clause);
  }
  const FieldCells& cells(const Field& field) const { return tables.cells[field]; }
  std::string note(const Field& field, std::string_view suffix = "") const {
    return cells(field).note + std::string(suffix);
  }
  /// `substream` is null for the entry.
  std::string pinned_note(const Field* substream) const {
    return substream != nullptr ? note(*substream, note::pinned) : std::string(note::entry_pinned);
  }
  std::size_t slot(const Operand& operand) const {
    return slots[*operand.field].of(operand.aspect);
  }

  /// Whether it starts on a byte, whatever bits are before it. A record or an array leaves that to
  /// its first field.
  bool starts_on_byte(const Field& field) const {
    if (field.kind == Kind::number) return field.number().form != NumberForm::bits;
    if (field.kind == Kind::array) return fast_paths[field].flat_items != nullptr;
    return field.kind == Kind::bytes || field.kind == Kind::pad || field.kind == Kind::slack ||
           field.kind == Kind::entry || field.kind == Kind::substream ||
           field.kind == Kind::numbers || field.kind == Kind::word;
  }

  /// The name under which a compressed stream is kept. That of an entry is filed under the entry's
  /// number, and any other under its row's.
  std::string stream_name(const Field& stream) const {
    std::size_t inside = 0;
    for (const Field* inner = &stream.item(); inner->transform() != nullptr; inner = &inner->item())
      inside += inner->transform()->compression() ? 1 : 0;
    if (inside == 0 && stream.content().kind == Kind::entry) return "stream";
    return note(stream, inside == 0 ? ".stream" : ".stream" + std::to_string(inside + 1));
  }

  /// How the bytes of a number count. A word counts once, as typed if any of its bits is.
  Use use_of(const Field& number) const {
    const auto is_stored = [&](const Field* one) { return derived[*one].is_stored; };
    const bool typed = number.is_bit_field() ? std::ranges::any_of(number.outer->inner, is_stored)
                                             : is_stored(&number);
    return typed ? Use::typed : Use::derived;
  }
};

}  // namespace tor::layout
