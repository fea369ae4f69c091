#include "codec/formats/zone/walker.hpp"

#include "codec/base/text.hpp"
#include "codec/formats/zone/zone.hpp"

namespace tor::zone {
namespace {

/// The loader's own stack of blocks is no deeper.
constexpr std::size_t deepest_nesting = 64;

/// A stub's zeros come from no row, so without this a few rows could ask for any amount of memory.
constexpr std::uint64_t most_stub_zeros = 256 << 20;

/// A field named "item" stands for its whole record, so it adds nothing to the path.
std::string field_path(const std::string& record, const Field& field) {
  if (record.empty()) return field.name;
  return field.name == "item" ? record : record + '.' + field.name;
}

}  // namespace

std::string Walker::Run::path_of(std::uint64_t element) const {
  if (site == nullptr) return {};
  return indexed ? fmt::format("{}[{}]", path, element) : path;
}

std::string Walker::describe(Shape wanted) const {
  if (wanted.kind == Kind::asset) return "an asset of type " + layouts_.types.at(wanted.type).name;
  return wanted.kind == Kind::string ? "a string" : counted(wanted.size, "byte");
}

std::optional<Walker::Untabulated> Walker::walk() {
  const std::string path = "list";
  try {
    on_read(path, 0, std::nullopt, layouts_.list->size);
    load_records({*layouts_.list, 1, path}, {});
  } catch (Untabulated& asset) {
    return std::move(asset);
  }
  return std::nullopt;
}

std::uint64_t Walker::fingerprint() {
  std::multimap<const Layout*, Operand> counts;
  for (const auto& [name, layout] : layouts_.records) {
    for (const Field* field : layout.steps) {
      for (const Count* count : {&field->count, &field->unless}) {
        for (const Operand& operand : count->operands)
          counts.emplace(operand.root != nullptr ? operand.root : &layout, operand);
      }
    }
  }
  std::uint64_t hash = memory_.fingerprint();
  for (const Instance& record : instances_) {
    const auto value_at = [&](std::size_t at, std::size_t size) {
      return load_le(body() + record.at + at, size);
    };
    for (auto [count, end] = counts.equal_range(record.layout); count != end; ++count)
      hash = mix_hash(hash, value_at(count->second.at, count->second.size));
    for (const Field& field : record.layout->fields) {
      if (field.kind == Kind::number || field.kind == Kind::embedded) continue;
      const std::uint64_t value = value_at(field.at, field.size);
      // What a back reference names changes nothing that follows.
      const bool reference = field.kind != Kind::type && value != 0 && value < marker::insert;
      hash = mix_hash(hash, reference ? 1 : value);
    }
  }
  return hash;
}

void Walker::load_records(const Run& run, const Scope& scope) {
  if (++depth_ > deepest_nesting) {
    fail(*run.site, rule::count,
         fmt::format("expected at most {} nested pointers, found more", deepest_nesting));
  }
  stub_zeros_ += run.zeros;
  if (stub_zeros_ > most_stub_zeros) {
    fail(*run.site, rule::count, "expected at most 256 MiB of stubs, found more");
  }
  const std::size_t first = instances_.size();
  move_records(run, first);
  move_zeros(run.zeros);
  visit(run, first, scope);
  instances_.resize(first);
  --depth_;
}

void Walker::move_records(const Run& run, std::size_t first) {
  const Layout& layout = run.layout;
  const std::size_t first_row = open_rows(run);
  instances_.resize(std::max(instances_.size(), first + run.count));
  for (std::size_t element = 0; element < run.count; ++element) {
    const Instance record{&layout, offset(), first_row + element, instances_.size()};
    instances_[first + element] = record;
    instances_.resize(record.children + layout.children);
    for (const Piece& piece : layout.pieces) {
      if (piece.kind != Kind::embedded) {
        move_piece(layout, record.row, piece);
        continue;
      }
      const Field& field = *piece.field;
      const Site site{record, field, field_path(run.path_of(element), field)};
      move_records(
          {*field.element, field.repeat.value_or(1), site.path, field.repeat.has_value(), &site},
          record.children + field.first_child);
      on_claim(*layout.table, field.name);
    }
  }
}

void Walker::visit(const Run& run, std::size_t first, const Scope& scope) {
  for (std::size_t element = 0; element < run.count; ++element) {
    const Instance record = instances_[first + element];
    for (const Field* field : run.layout.steps) {
      if (field->kind == Kind::array && field->element) on_array_of(*field->element);
      // Most pointers are null, and need no path.
      if (field->kind != Kind::embedded &&
          load_le(body() + record.at + field->at, pointer_size) == 0) {
        continue;
      }
      step({record, *field, field_path(run.path_of(element), *field)}, scope);
    }
  }
}

void Walker::step(const Site& site, const Scope& scope) {
  const Field& field = site.field;
  if (field.kind == Kind::embedded) {
    visit({*field.element, field.repeat.value_or(1), site.path, field.repeat.has_value(), &site},
          site.owner.children + field.first_child, scope);
    return;
  }
  if (field.unless.expression && evaluate(site, field.unless) != 0) return;
  const std::uint64_t pointer = load_le(body() + site.at(), pointer_size);
  if (field.kind == Kind::string) {
    load_string(site, pointer, scope);
  } else if (field.kind == Kind::array) {
    load_array(site, pointer);
  } else {
    load_asset(site, pointer, scope);
  }
}

bool Walker::follows(const Site& site, std::uint64_t pointer, Shape wanted) {
  if (pointer == marker::insert && wanted.kind != Kind::asset) {
    fail(site, rule::pointer, "expected -3 (insert) only in an asset pointer, found it in another");
  }
  if (pointer >= marker::insert) return true;
  move_reference(site, wanted);
  return false;
}

void Walker::load_string(const Site& site, std::uint64_t pointer, const Scope& scope) {
  if (!follows(site, pointer, {Kind::string, 1})) return;
  const std::size_t start = offset();
  move_string(site);
  const std::uint64_t size = offset() - start;
  const Address address = take(site, scope.block, 1, size);
  on_read(site.path, start, address, size);
  memory_.add_target(site.path, address, {Kind::string, size});
}

void Walker::load_array(const Site& site, std::uint64_t pointer) {
  const Field& field = site.field;
  if (!field.shared && pointer != marker::follows) {
    fail(site, rule::pointer,
         fmt::format("expected 0 or -2 (follows) for an array that is never shared, found {:#x}",
                     pointer));
  }
  const std::uint64_t count = field.count_column ? stream_count(site) : evaluate(site, field.count);
  if (count > Memory::block_limit / field.stride) {
    fail(site, rule::count,
         fmt::format("expected an array under 4 GiB, found {} elements of {}", count,
                     counted(field.stride, "byte")));
  }
  const Shape shape{Kind::array, count * field.stride};
  if (!follows(site, pointer, shape)) return;

  const std::uint64_t temporary = memory_.cursors()[temporary_block];
  const Address address = take(site, field.block, field.align, shape.size);
  on_read(site.path, offset(), address, shape.size);
  memory_.add_target(site.path, address, shape);
  if (field.element != nullptr) {
    load_records({*field.element, count, site.path, true, &site}, {offset(), address, field.block});
  } else if (field.block != runtime_block) {
    move_bytes(site, shape.size);
  }
  if (field.block == temporary_block) memory_.release_temporary(temporary);
}

std::uint64_t Walker::stream_count(const Site& site) {
  const std::uint64_t temporary = memory_.cursors()[temporary_block];
  on_read(site.path + "#count", offset(), take(site, temporary_block, 4, 4), 4);
  memory_.release_temporary(temporary);
  return move_count(site);
}

void Walker::load_asset(const Site& site, std::uint64_t pointer, const Scope& scope) {
  const Field& field = site.field;
  const Cell type_id = field.asset_type
                           ? *field.asset_type
                           : static_cast<Cell>(load_le(body() + site.owner.at + field.type_at, 4));
  const AssetType& type = layouts_.types.at(type_id);
  const Shape cell{Kind::asset, pointer_size, type_id};
  const bool inline_asset = follows(site, pointer, cell);
  if (scope.address) {
    const std::uint64_t at = scope.address->offset + site.at() - scope.body_offset;
    memory_.add_target(site.path, {scope.address->block, at}, cell);
  }
  if (!inline_asset) return;

  const std::uint64_t temporary = memory_.cursors()[temporary_block];
  take(site, temporary_block, type.align, 0);
  if (pointer == marker::insert) {
    const Address slot = take(site, main_block, pointer_size, pointer_size);
    on_read(site.path + "#slot", offset(), slot, pointer_size);
    memory_.add_target(site.path + "#slot", slot, cell);
  }
  if (type.layout == nullptr && !stub_follows(site, type)) throw Untabulated{site.path, type_id};
  if (root_.layout == nullptr) base_ = memory_.cursors();

  const Layout& layout = type.layout != nullptr ? *type.layout : *layouts_.stub;
  const Address address = take(site, temporary_block, 1, type.size);
  on_read(site.path, offset(), address, type.size);
  on_claim(layouts_.type_table, type.name);
  memory_.add_target(site.path, address, {Kind::array, type.size});
  const Instance outer = std::exchange(root_, {&layout, offset()});
  load_records({layout, 1, site.path, false, &site, type.size - layout.size}, {offset(), address});
  root_ = outer;
  memory_.release_temporary(temporary);
}

std::uint64_t Walker::evaluate(const Site& site, const Count& count) {
  const auto value = layout::evaluate(
      *count.expression,
      [&](std::size_t at) -> std::optional<layout::Value> {
        const Operand& field = count.operands[at];
        if (field.root != nullptr && field.root != root_.layout) return std::nullopt;
        return layout::Value{
            load_le(body() + (field.root ? root_.at : site.owner.at) + field.at, field.size)};
      },
      {});
  if (!value || value->number < 0 || value->number > ~std::uint64_t{0}) {
    fail(site, rule::count,
         fmt::format("expected a value for {}, found an overflow, a division by zero or a field "
                     "of another asset",
                     count.expression->text));
  }
  return static_cast<std::uint64_t>(value->number);
}

Address Walker::take(const Site& site, std::size_t block, std::size_t align, std::uint64_t size) {
  const std::optional<Address> address = memory_.take(block, align, size);
  if (!address) {
    fail(site, rule::count,
         fmt::format("expected block {} to stay under 4 GiB, found {} more bytes after {}", block,
                     size, memory_.cursors()[block]));
  }
  return *address;
}

}  // namespace tor::zone
