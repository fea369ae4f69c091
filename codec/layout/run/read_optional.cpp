// How the reader takes pieces and views that are `optional`. What it has made of one that then does
// not fit cannot be taken back, so it reads the entry once more, and passes over all such misfits.
#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/limits.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

std::size_t read_page(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in) {
  Misfits misfits;
  for (std::size_t pass = 1;; ++pass) {
    const std::size_t known = misfits.size();
    try {
      const std::size_t length = PageReader(plan, schemas, in, misfits).run();
      if (misfits.size() == known) return length;
    } catch (const Refusal&) {
      if (misfits.size() == known) throw;
    }
    if (pass > 1) in.spend_steps(in.all().size());
    in.restart();
  }
}

std::vector<std::size_t> PageReader::key_of_misfit(const Field& field) const {
  std::vector<std::size_t> key{field.id};
  for (const FieldPath::Step& step : path_.steps) {
    key.push_back(step.field->id);
    if (step.item != none) key.push_back(step.item);
  }
  return key;
}

void PageReader::read_optional(const Field& field) {
  const auto known = misfits_.empty() ? misfits_.end() : misfits_.find(key_of_misfit(field));
  if (known != misfits_.end()) return pass_over(field, known->second);
  const Cursor cursor = cursor_;
  const Context context = context_;
  const std::size_t depth = path_.steps.size();
  const std::size_t first_task = agenda_.size();
  try {
    read_if_present(field);
  } catch (const Refusal& refusal) {
    // More of any other limit can be asked for, and must then not change the rows.
    if (is_beyond_attempt_ ||
        (refusal.rule.starts_with("limit.") && refusal.rule != limit::depth.rule))
      throw;
    cursor_ = cursor;
    context_ = context;
    path_.steps.resize(depth);
    agenda_.drop_from(first_task);
    item_frames_ = nullptr;
    end_area_ = nullptr;
    own_bytes_ = {};
    // Throwing is about as much work as reading this many fields.
    constexpr std::size_t steps_to_throw = 200;
    spend(steps_to_throw);
    std::string why = fmt::format("{}: {}", refusal.field, refusal.message);
    in_.spend_memory(sizeof(Misfits::value_type) + 2 * depth * sizeof(std::size_t) + why.size());
    misfits_.emplace(key_of_misfit(field), std::move(why));
    std::ranges::fill(slots_.of(field), Slot{.has_failed = true});
  }
}

/// Refuses a field that would lie in itself, as the folder `..` does.
void PageReader::begin_attempt(const Field& field, const ReadArea& area, Int offset) {
  for (const Attempt* around = context_.attempt; around != nullptr; around = around->outer) {
    if (around->row == field.source.row && around->area == &area && around->offset == offset) {
      refuse(field, spot(cursor_.at),
             fmt::format(
                 "expected an offset that leads further, found {}, where the {} around it starts",
                 offset, field.name));
    }
  }
  hold(sizeof(Attempt));
  context_.attempt =
      &attempts_.emplace_back(Attempt{context_.attempt, field.source.row, &area, offset});
}

void PageReader::pass_over(const Field& field, const std::string& why) {
  spend(1 + slots_.of(field).size());
  std::ranges::fill(slots_.of(field), Slot{.has_failed = true});
  show_absent(field);
  auto same = std::ranges::find(passed_over_, field.source.row,
                                [](const PassedOver& one) { return one.field->source.row; });
  if (same == passed_over_.end()) same = passed_over_.insert(same, {&field, &why});
  ++same->count;
  if (field.in_view) return;
  keep_note(plan_.note(field, note::misfit), {}, 0, context_.row.index);
  try {
    area_of(field).has_misfit = true;
  } catch (const Refusal& refusal) {
    // Its substream is not there, so its offset points at nothing.
    if (refusal.rule.starts_with("limit.")) throw;
  }
}

void PageReader::remark_on_misfits() {
  std::size_t total = 0;
  for (const auto& [field, first, count] : passed_over_) {
    total += count;
    in_.remark("misfit",
               fmt::format("the optional {} does not fit{}, and is not read; {}", field->name,
                           count == 1 ? "" : fmt::format(" in {} places", count), *first));
  }
  if (total > 0) in_.keep_note(note::entry_misfits, {}, total);
}

}  // namespace tor::layout
