#include "harness/jobs/show/tree_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codec/base/text.hpp"
#include "harness/jobs/show/hex_dump.hpp"
#include "harness/support/escape.hpp"

namespace tor::show {
namespace {

constexpr std::size_t items_shown = 16;
constexpr std::size_t inner_items_shown = 3;  ///< Of an array that lies in another.
constexpr std::size_t values_per_line = 16;

class TreeText {
 public:
  TreeText(const Parts& parts, const TreeView& view, NumberAllowance& allowance)
      : parts_(parts), view_(view), allowance_(allowance) {
    const Part& top = parts[view.top];
    origin_ =
        &parts.regions()[top.form == Form::entry && top.inner != none ? top.inner : top.region];
    keep_way_to(view.marked);
    for (const auto& [id, refusal] : parts.refusals()) keep_way_to(id);
  }

  std::vector<std::string> run() && {
    const Part& top = parts_[view_.top];
    if (top.form == Form::entry && top.inner != none) {
      add_children(view_.top, {.is_full = view_.top == view_.full});
    } else {
      add_part(view_.top, {});
    }
    return std::move(lines_);
  }

 private:
  struct Level {
    std::size_t depth = 0;
    bool is_full = false;
    bool in_array = false;
  };

  void keep_way_to(PartId id) {
    while (id != none && kept_.insert(id).second) id = parts_[id].parent;
  }

  /// Offsets count from the start of the top part's entry. Those in the plain bytes of a stream
  /// cannot, and have a plus sign.
  std::string offset_text(PartId id, std::size_t further = 0) const {
    const Region& region = parts_.region_of(id);
    const std::size_t offset = parts_[id].offset + further;
    if (region.buffer != origin_->buffer || parts_[origin_->owner].form != Form::entry)
      return fmt::format("+{:07x}", offset);
    return fmt::format("{:08x}", region.base - origin_->base + offset);
  }

  void add_line(std::string_view offset, std::string_view size, std::size_t depth,
                std::string_view text) {
    lines_.push_back(fmt::format("{:8} {:>7}  {:{}}{}", offset, size, "", 2 * depth, text));
  }

  /// Whether it is an array of numbers, which go several to a line.
  bool is_number_list(PartId id) const {
    const Part& part = parts_[id];
    return part.form == Form::array && !part.children.empty() && !block_of(part.item) &&
           !kept_.contains(id) && std::ranges::all_of(part.children, [&](PartId child) {
             const Part& item = parts_[child];
             return item.index == none ||
                    (item.form == Form::value && !item.item->field->column.in_heap());
           });
  }

  std::string numbers_from(const Part& array, std::size_t first) {
    std::vector<std::string> numbers;
    for (std::size_t at = first; at < std::min(first + values_per_line, array.children.size());
         ++at) {
      if (parts_[array.children[at]].index != none)
        numbers.push_back(value_text(parts_, array.children[at]));
    }
    return join(numbers, ", ");
  }

  void add_part(PartId id, Level level) {
    const Part& part = parts_[id];
    level.is_full = level.is_full || id == view_.full;
    const bool is_list = is_number_list(id);
    const bool is_long_list = is_list && part.children.size() > values_per_line;
    const ByteSpan raw = !is_raw(parts_, id) || !part.is_whole              ? ByteSpan()
                         : part.form == Form::value && part.item != nullptr ? part.item->bytes
                                                                            : parts_.bytes_of(id);
    const bool is_dumped = level.is_full && raw.size() > values_per_line;

    std::string value = is_dumped ? counted(raw.size(), "byte")
                                  : value_text(parts_, id, level.is_full ? SIZE_MAX : 100);
    if (is_list && !(is_long_list && level.is_full))
      value += fmt::format(": {}{}", numbers_from(part, 0), is_long_list ? ", ..." : "");
    const std::optional<NumberBlock> block = block_of(part.item);
    if (block && !level.is_full)
      value += fmt::format(": {}, ...", numbers_text(*part.item, 0, values_per_line));
    std::string text = part.index != none  ? fmt::format("[{}]", part.index)
                       : part.name.empty() ? "(content)"
                                           : std::string(part.name);
    if (!value.empty()) text += ": " + value;
    const bool is_computed = part.status == Status::view && part.size == 0;
    if (part.status != Status::typed && part.status <= Status::view)
      text += fmt::format(" ({})", is_computed ? "computed" : name_of(part.status));
    const auto [first, last] = parts_.refusals().equal_range(id);
    for (auto at = first; at != last; ++at) text += "  <- " + at->second.refusal->rule;
    if (id == view_.marked && first == last) text += "  <- here";
    const bool has_place = part.form != Form::absent && !is_computed;
    const bool has_size = has_place && part.is_whole && (part.size > 0 || part.children.empty());
    add_line(has_place ? offset_text(id) : "", has_size ? std::to_string(part.size) : "",
             level.depth++, text);

    for (std::size_t at = 0; is_dumped && at < raw.size(); at += values_per_line) {
      add_line(offset_text(id, at), "", level.depth,
               hex_and_letters(raw.subspan(at, std::min(values_per_line, raw.size() - at))));
    }
    if (is_long_list && level.is_full) {
      for (std::size_t at = 0; at < part.children.size(); at += values_per_line) {
        if (parts_[part.children[at]].index == none) continue;
        add_line(offset_text(part.children[at]), "", level.depth,
                 fmt::format("[{}]: {}", at, numbers_from(part, at)));
      }
    }
    const std::size_t listed = block && level.is_full ? allowance_.take(block->size()) : 0;
    for (std::size_t at = 0; at < listed; at += values_per_line) {
      add_line(offset_text(id, at * block->type().size), "", level.depth,
               fmt::format("[{}]: {}", at, numbers_text(*part.item, at, values_per_line)));
    }
    const bool is_closed =
        part.form == Form::entry && !(view_.opens_entries && (level.is_full || kept_.contains(id)));
    if (!is_list && !is_closed) add_children(id, level);
  }

  void add_children(PartId id, Level level) {
    const Part& part = parts_[id];
    const bool is_array = part.form == Form::array || part.form == Form::filler;
    std::size_t most =
        level.in_array || part.form == Form::filler ? inner_items_shown : items_shown;
    // To leave out one item would save nothing.
    if (level.is_full || !is_array || part.children.size() <= most + 1) most = SIZE_MAX;
    level.in_array = level.in_array || is_array;
    std::size_t left_out = 0;
    const auto count_left_out = [&] {
      if (left_out == 0) return;
      add_line("", "", level.depth,
               fmt::format("... {} more; --at {} shows all", std::exchange(left_out, 0),
                           shell_word(parts_.path(id))));
    };
    for (std::size_t at = 0; at < part.children.size(); ++at) {
      const PartId child = part.children[at];
      if (at >= most && parts_[child].index != none && !kept_.contains(child)) {
        ++left_out;
        continue;
      }
      count_left_out();
      add_part(child, level);
    }
    count_left_out();
  }

  const Parts& parts_;
  const TreeView& view_;
  NumberAllowance& allowance_;
  const Region* origin_;
  std::set<PartId> kept_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> tree_lines(const Parts& parts, const TreeView& view,
                                    NumberAllowance& allowance) {
  return TreeText(parts, view, allowance).run();
}

}  // namespace tor::show
