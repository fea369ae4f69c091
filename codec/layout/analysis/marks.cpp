#include "codec/layout/analysis/marks.hpp"

#include <limits>
#include <optional>

namespace tor::layout {
namespace {

class MarkFinder {
 public:
  MarkFinder(const Sizes& sizes, const Constants& constants)
      : sizes_(sizes), constants_(constants) {}

  std::vector<Mark> run(const Field& root) {
    search(root, 0);
    return std::move(marks_);
  }

 private:
  /// Given the offset after the field above, if that is fixed, gives the one after this field.
  std::optional<std::size_t> step_over(const Field& field, std::optional<std::size_t> offset) {
    if (field.is_scattered()) return offset;
    if (!field.place.at) return offset && !field.condition ? search(field, *offset) : std::nullopt;
    const std::optional<Int> at = constant_of(field.place.at);
    if (at && *at >= 0 && *at <= std::numeric_limits<std::int32_t>::max() && !field.condition) {
      search(field, static_cast<std::size_t>(*at));
    }
    return offset;
  }

  std::optional<std::size_t> search(const Field& field, std::size_t offset) {
    if (!field.usually()) add_mark(field, offset);
    if (field.is_inline_record() || field.outer == nullptr) {
      std::optional<std::size_t> next = offset;
      for (const Field* inner : field.inner)
        next = step_over(*inner, field.kind == Kind::word ? offset : next);
    }
    if (const auto* pad = field.type.as<model::Pad>()) {
      return (offset + pad->alignment - 1) / pad->alignment * pad->alignment;
    }
    return sizes_[field].fixed ? std::optional(offset + *sizes_[field].fixed) : std::nullopt;
  }

  void add_mark(const Field& field, std::size_t offset) {
    const FieldConstants& own = constants_[field];
    if (!own.number && own.numbers.empty() && own.bytes.empty()) return;
    Mark& mark = marks_.emplace_back(Mark{&field, offset});
    for (const std::string& bytes : own.bytes) {
      const auto& type = field.as<model::ByteString>();
      mark.forms.push_back(
          bytes + (type.length ? std::string(*type.length - bytes.size(), '\0') : type.terminator));
    }
    if (field.is_bit_field()) return;
    for (const Int number : own.number ? std::vector{*own.number} : own.numbers) {
      mark.forms.push_back(field.number().bytes_of(number));
    }
  }

  const Sizes& sizes_;
  const Constants& constants_;
  std::vector<Mark> marks_;
};

}  // namespace

std::vector<Mark> find_marks(const FieldTree& tree, const Sizes& sizes,
                             const Constants& constants) {
  return MarkFinder(sizes, constants).run(tree.front());
}

}  // namespace tor::layout
