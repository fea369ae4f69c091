#include "codec/layout/analysis/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace tor::layout {
namespace {

class SizeFinder {
 public:
  explicit SizeFinder(const FieldTree& tree) : sizes_(tree) {}

  Sizes run(const Field& root) {
    measure(root);
    return std::move(sizes_);
  }

 private:
  static std::size_t bounded(const Field& field, Int size) {
    if (size > model::largest_stated) {
      field.source.fail(
          "Type", fmt::format("expected at most {} bytes, found {}", model::largest_stated, size));
    }
    return static_cast<std::size_t>(size);
  }

  static Size exactly(std::size_t size) { return {size, size}; }

  /// What a field adds to the offset of the next.
  Size step_of(const Field& field) const {
    if (field.place.lies_apart() || field.is_scattered()) return exactly(0);
    return field.condition ? Size{} : sizes_[field];
  }

  void measure(const Field& field) {
    Size& size = sizes_[field] = size_of_type(field);
    size.takes_rest = size.takes_rest || field.place.takes_rest;
    if (field.place.size) apply_size_cell(field, size);
    if (field.is_bit_field() && (size.checks_size || size.takes_rest)) {
      field.source.fail("Size",
                        fmt::format("expected {}, the size of the word", field.number().size));
    }
  }

  Size size_of_type(const Field& field) {
    switch (field.kind) {
      case Kind::nothing:
      case Kind::let:
      case Kind::byte_order:
        return exactly(0);
      case Kind::number:
        if (field.number().form == NumberForm::bits) return {.least_bits = field.number().bits};
        return field.number().size == 0 ? Size{.least = 1} : exactly(field.number().size);
      case Kind::slack:
        return {.takes_rest = true};
      case Kind::substream:
        measure(field.item());
        return {.takes_rest = field.item().kind == Kind::nothing && field.transform() == nullptr};
      case Kind::bytes:
        return size_of_bytes(field);
      case Kind::pad:
        check_alignment(field);
        return {};
      case Kind::entry:
        return {};
      case Kind::variant:
        return size_of_variant(field);
      case Kind::array:
      case Kind::numbers:
        return size_of_array(field);
      case Kind::word:
        for (const Field* bits : field.inner) measure(*bits);
        return exactly(field.item().number().size);
      default:
        return field.recurs() ? Size{} : size_of_record(field);
    }
  }

  static Size size_of_bytes(const Field& field) {
    constexpr std::size_t longest_filled = 1 << 20;
    const auto& bytes = field.as<model::ByteString>();
    if (bytes.is_filled() && bytes.encoding->is_text && bytes.length > longest_filled) {
      field.source.fail("Type", fmt::format("char[N] holds at most {} bytes", longest_filled));
    }
    if (bytes.length) return exactly(*bytes.length);
    const bool takes_mark =
        !bytes.may_lack_mark && bytes.mark_use != model::ByteString::MarkUse::before;
    return {.least = takes_mark ? bytes.terminator.size() : 0,
            .takes_rest = !bytes.count && bytes.terminator.empty()};
  }

  /// A piece is moved only by multiples of its pads, so those must have a modest common multiple.
  void check_alignment(const Field& pad) {
    constexpr std::size_t widest = 1 << 20;
    common_alignment_ = std::lcm(common_alignment_, pad.as<model::Pad>().alignment);
    if (common_alignment_ > widest) {
      pad.source.fail("Type", fmt::format("the pads have no common multiple up to {}", widest));
    }
  }

  Size size_of_variant(const Field& field) {
    for (const Field* choice : field.inner) measure(*choice);
    Size size{step_of(field.item()).fixed, step_of(field.item()).least,
              step_of(field.item()).least_bits};
    for (const Field* choice : field.inner) {
      size.least = std::min(size.least, step_of(*choice).least);
      size.least_bits = std::min(size.least_bits, step_of(*choice).least_bits);
      if (size.fixed != step_of(*choice).fixed) size.fixed.reset();
    }
    return size;
  }

  static bool places_pieces(const Field& field) {
    return field.place.lies_apart() || field.recurs() || field.kind == Kind::let ||
           std::ranges::any_of(field.inner,
                               [](const Field* inner) { return places_pieces(*inner); });
  }

  Size size_of_array(const Field& field) {
    measure(field.item());
    if (field.is_scattered()) return exactly(0);
    const auto& array = field.as<model::Array>();
    const Size& item = sizes_[field.item()];
    const std::optional<Int> count = constant_of(array.count);
    if (item.fixed == 0U && count != 0 && !places_pieces(field.item())) {
      field.source.fail("Type", "its items take no bytes");
    }
    Size size{.least = bounded(field, count.value_or(array.until ? 1 : 0) * item.least) +
                       array.terminator.size(),
              .takes_rest = !array.count && !array.until && array.terminator.empty()};
    if (count && item.fixed) size.fixed = bounded(field, *count * *item.fixed);
    return size;
  }

  Size size_of_record(const Field& record) {
    Size size = exactly(0);
    for (std::size_t at = 0; at < record.inner.size(); ++at) {
      const Field& field = *record.inner[at];
      measure(field);
      sizes_[field].checks_offset = field.place.offset && !size.fixed;
      if (field.place.offset && size.fixed && field.place.offset != size.fixed) {
        field.source.fail(fmt::format(
            "\"{}\" at offset {:#x} {} the row before, which ends at {:#x}", field.name,
            *field.place.offset,
            field.place.offset < size.fixed ? "overlaps" : "leaves a gap after", *size.fixed));
      }
      const Size step = step_of(field);
      if (step.least + step.least_bits > 0)
        require_bytes_left(field, std::span(record.inner).first(at));
      size.least = std::min(size.least + step.least, model::largest_stated);
      size.least_bits = std::min(size.least_bits + step.least_bits, model::largest_stated);
      size.fixed = step.fixed && size.fixed
                       ? std::optional(bounded(field, Int{*size.fixed} + *step.fixed))
                       : std::nullopt;
    }
    return size;
  }

  bool leaves_nothing(const Field& field) const {
    if (field.place.lies_apart() || field.condition || sizes_[field].checks_size) return false;
    return sizes_[field].takes_rest ||
           (field.is_inline_record() && std::ranges::any_of(field.inner, [&](const Field* inner) {
              return leaves_nothing(*inner);
            }));
  }

  void require_bytes_left(const Field& field, std::span<const Field* const> above) const {
    for (auto last = above.rbegin(); last != above.rend() && !sizes_[**last].fixed; ++last) {
      if (!leaves_nothing(**last)) continue;
      field.source.fail("Size",
                        fmt::format("nothing is left for \"{}\", as \"{}\" takes the rest; give "
                                    "that row a size, a count or an \"until\"",
                                    field.name, (*last)->name));
    }
  }

  void apply_size_cell(const Field& field, Size& size) const {
    const std::optional<Int> stated = constant_of(field.place.size);
    const std::string& type = field.source.type_text;
    if (stated && size.fixed) {
      if (*stated == *size.fixed) return;
      field.source.fail("Size", fmt::format("{} is {} bytes, not {}", type, *size.fixed, *stated));
    }
    size.checks_size = true;
    if (!stated) return;
    const std::size_t each = field.is_array() ? sizes_[field.item()].fixed.value_or(0) : 0;
    if (*stated < size.least || (size.takes_rest && each > 0 && *stated % each != 0)) {
      field.source.fail("Size", fmt::format("{} cannot be {} bytes", type, *stated));
    }
    size.fixed = size.least = static_cast<std::size_t>(*stated);
  }

  Sizes sizes_;
  std::size_t common_alignment_ = 1;
};

}  // namespace

bool has_stated_end(const Sizes& sizes, const Field& field) {
  const Field& outer = *field.outer;
  return sizes[field].checks_size || sizes[field].takes_rest ||
         (outer.transform() != nullptr &&
          (field.kind == Kind::entry || outer.transform()->compression())) ||
         ((outer.kind == Kind::variant || outer.kind == Kind::substream) &&
          has_stated_end(sizes, outer));
}

Sizes find_sizes(const FieldTree& tree) {
  return SizeFinder(tree).run(tree.front());
}

}  // namespace tor::layout
