#include "codec/layout/analysis/marks.hpp"

#include <limits>
#include <optional>
#include <utility>

namespace tor::layout {
namespace {

class MarkFinder {
 public:
  explicit MarkFinder(const Sizes& sizes) : sizes_(sizes) {}

  std::vector<Mark> run(const Field& root) {
    search(root, 0);
    return std::move(marks_);
  }

 private:
  /// Given the offset after the field above, if that is fixed, gives the one after this field.
  std::optional<std::size_t> step_over(const Field& field, std::optional<std::size_t> offset) {
    if (field.is_scattered()) return offset;
    if (field.place.is_view && !field.place.at && offset && !field.condition)
      search(field, *offset);
    if (!field.place.lies_apart())
      return offset && !field.condition ? search(field, *offset) : std::nullopt;
    const std::optional<Int> at = constant_of(field.place.at);
    if (at && *at >= 0 && *at <= std::numeric_limits<std::int32_t>::max() && !field.condition &&
        !field.place.area && !in_substream_) {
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
    if (field.kind == Kind::substream && field.transform() == nullptr) {
      const bool was_in_substream = std::exchange(in_substream_, true);
      search(field.item(), offset);
      in_substream_ = was_in_substream;
    }
    if (const auto* pad = field.type.as<model::Pad>(); pad != nullptr && !in_substream_) {
      return (offset + pad->alignment - 1) / pad->alignment * pad->alignment;
    }
    return sizes_[field].fixed ? std::optional(offset + *sizes_[field].fixed) : std::nullopt;
  }

  void add_mark(const Field& field, std::size_t offset) {
    const FieldConstants own = constants_of_value(field, sizes_[field]);
    if (!own.number && own.numbers.empty() && own.bytes.empty()) return;
    if (field.kind == Kind::number && !field.number().is_word()) return;
    Mark& mark = marks_.emplace_back(Mark{&field, offset});
    for (const std::string& bytes : own.bytes) {
      const auto& type = field.as<model::ByteString>();
      const bool is_whole = type.length && type.end_mark.empty() && type.filling.size() <= 1;
      mark.forms.push_back(
          bytes + (is_whole ? std::string(*type.length - bytes.size(), type.filling.c_str()[0])
                   : type.mark_use == model::ByteString::MarkUse::through ? ""
                                                                          : type.terminator));
    }
    mark.numbers = own.number ? std::vector{*own.number} : own.numbers;
    if (field.is_bit_field()) return;
    for (const Int number : mark.numbers) {
      mark.forms.push_back(field.number().bytes_of(number));
      if (!field.number().order_from_data) continue;
      const std::string little = mark.forms.back();
      mark.forms.emplace_back(little.rbegin(), little.rend());
    }
  }

  const Sizes& sizes_;
  std::vector<Mark> marks_;
  bool in_substream_ = false;  ///< Its offsets and pads count from elsewhere.
};

}  // namespace

std::vector<Mark> find_marks(const FieldTree& tree, const Sizes& sizes) {
  return MarkFinder(sizes).run(tree.front());
}

}  // namespace tor::layout
