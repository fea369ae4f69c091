#include "harness/jobs/survey/extent.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

namespace tor::survey {
namespace {

constexpr std::int64_t longest_header = 4096;
constexpr std::int64_t longest_record = 1 << 16;

/// Where the content of an entry can end, if up to `padding` zeros follow it.
std::pair<std::uint64_t, std::uint64_t> possible_ends(const Specimen& one, std::uint64_t padding) {
  return {std::max(one.used, one.size - std::min(one.size, padding)), one.size};
}

/// One specimen's equation: slope × x + intercept lies from `low` to `high`.
struct Point {
  std::int64_t x = 0;
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// Fits the fixed terms of an extent whose words are chosen.
class ExtentFit {
 public:
  ExtentFit(const Specimens& specimens, const std::vector<HeaderWord>& words, const Extent& form)
      : specimens_(specimens), words_(words), form_(form) {
    for (const Specimen& one : specimens.all) {
      const auto count = form.count.in(one.start);
      const auto stride = form.stride.word ? form.stride.in(one.start) : 1;
      const auto header = form.header.in(one.start);
      if (!count || !stride || !header || *count * *stride > one.size) continue;
      const auto [low, high] = possible_ends(one, form.padding);
      points_.push_back({static_cast<std::int64_t>(*count * *stride),
                         static_cast<std::int64_t>(low - *header),
                         static_cast<std::int64_t>(high - *header)});
    }
    std::ranges::sort(points_, {},
                      [](const Point& point) { return std::pair(point.x, point.high); });
  }

  /// With how many specimens it holds in.
  std::optional<std::pair<Extent, std::size_t>> best() const {
    std::optional<Extent> chosen;
    Merit best_merit;
    std::map<std::size_t, std::size_t> fits_by_support;
    for (const std::int64_t slope : slopes()) {
      const std::optional<Extent> extent = with_slope(slope);
      if (!extent || !is_beyond_chance(*extent)) continue;
      const Merit merit = merit_of(*extent, slope);
      ++fits_by_support[merit.support];
      if (chosen && merit <= best_merit) continue;
      chosen = extent;
      best_merit = merit;
    }
    if (!chosen) return std::nullopt;
    chosen->has_rival = !chosen->stated_by && fits_by_support[best_merit.support] > 1;
    return std::pair(*chosen, best_merit.support);
  }

 private:
  /// The greater is the likelier.
  struct Merit {
    std::size_t support = 0;
    bool is_stated = false;
    bool follows_count = false;
    std::int64_t less_zeros_taken = 0;

    auto operator<=>(const Merit&) const = default;
  };

  /// Through several pairs of points, as an odd entry may be one of a pair.
  std::set<std::int64_t> slopes() const {
    constexpr std::int64_t most_doubt = 16;
    if (points_.size() + specimens_.misses_allowed() < specimens_.all.size()) return {};
    if (form_.stride.word) return {1};
    std::set<std::int64_t> slopes;
    const std::size_t last = points_.size() - 1;
    for (const std::size_t first : {std::size_t{0}, last / 8, last / 3}) {
      for (const std::size_t second : {last, last - last / 8, last - last / 3}) {
        const std::int64_t run = points_[second].x - points_[first].x;
        if (run <= 0) continue;
        const std::int64_t most = (points_[second].high - points_[first].low) / run;
        const std::int64_t least = (points_[second].low - points_[first].high) / run;
        for (std::int64_t slope = std::max<std::int64_t>(least, 1);
             slope <= std::min({most, least + 2 * most_doubt, longest_record}); ++slope)
          slopes.insert(slope);
      }
    }
    return slopes;
  }

  /// Takes the intercept that most points allow.
  std::optional<Extent> with_slope(std::int64_t slope) const {
    const std::int64_t highest = form_.header.word ? 0 : longest_header;
    std::map<std::int64_t, std::int64_t> changes;
    std::size_t misses = specimens_.all.size() - points_.size();
    for (const Point& point : points_) {
      const std::int64_t low = std::max<std::int64_t>(point.low - slope * point.x, 0);
      const std::int64_t high = std::min(point.high - slope * point.x, highest);
      if (low <= high) {
        ++changes[low];
        --changes[high + 1];
      } else if (++misses > specimens_.misses_allowed()) {
        return std::nullopt;
      }
    }
    std::int64_t allowing = 0;
    std::int64_t most = 0;
    std::int64_t intercept = 0;
    for (auto change = changes.begin(); change != changes.end(); ++change) {
      allowing += change->second;
      if (allowing <= most) continue;
      most = allowing;
      // Records that end in zeros leave a choice.
      const auto is_allowed = [&](std::int64_t value) {
        return value >= change->first && value < std::next(change)->first;
      };
      const auto after_count = static_cast<std::int64_t>(form_.count.end());
      const std::int64_t aligned = (change->first + 3) / 4 * 4;
      intercept = is_allowed(after_count) ? after_count
                  : is_allowed(aligned)   ? aligned
                                          : change->first;
    }
    Extent extent = form_;
    extent.stride.fixed = slope;
    extent.header.fixed = intercept;
    for (const auto& [word, distinct_values] : words_) {
      if (slope > 1 && distinct_values == 1 && !extent.stated_by && !word.overlaps(form_.count) &&
          std::cmp_less_equal(word.end(), intercept) &&
          word.in(specimens_.all.front().start) == slope)
        extent.stated_by = word;
    }
    return extent;
  }

  /// Two points fit any line, unless the header states it, and padding blurs them.
  bool is_beyond_chance(const Extent& extent) const {
    constexpr double least_bits = 24;
    std::set<std::uint64_t> met;
    std::set<std::uint64_t> matched;
    std::set<std::uint64_t> sizes;
    const auto holds = [&](const Specimen& one) {
      const std::uint64_t count = extent.count.in(one.start).value_or(0);
      met.insert(count);
      if (!extent.holds(one)) return false;
      matched.insert(count);
      sizes.insert(one.size);
      return true;
    };
    if (specimens_.support(holds) == 0) return false;
    const bool is_stated = extent.stated_by && extent.header.fixed == extent.count.end();
    const std::size_t least =
        is_stated ? 2 : 2 + extent.words().size() + (extent.padding > 0 ? 1 : 0);
    if (sizes.size() < least || matched.size() < std::min<std::size_t>(least, 3) ||
        3 * matched.size() < 2 * met.size())
      return false;
    // Any count that grows with the size would fit to within the padding.
    const auto range = static_cast<std::uint64_t>(points_.back().x - points_.front().x);
    if (!is_stated && range * extent.stride.fixed < 8 * extent.padding) return false;
    const auto bits = [](auto number) { return std::log2(static_cast<double>(number)); };
    const double each = 8.0 * static_cast<double>(extent.count.size) -
                        bits(1 + extent.padding / extent.stride.fixed);
    const double choices = (is_stated ? 0 : 2 * bits(extent.stride.fixed + 1)) +
                           2 * bits(extent.header.fixed + 2) +
                           (extent.stride.word || extent.header.word ? 8 : 0);
    return static_cast<double>(matched.size()) * each - choices >= least_bits;
  }

  Merit merit_of(const Extent& extent, std::int64_t slope) const {
    Merit merit{specimens_.support([&](const Specimen& one) { return extent.holds(one); }),
                extent.stated_by.has_value(), extent.header.fixed == extent.count.end()};
    for (const Point& point : points_)
      merit.less_zeros_taken -=
          std::abs(slope * point.x + static_cast<std::int64_t>(extent.header.fixed) - point.low);
    return merit;
  }

  const Specimens& specimens_;
  const std::vector<HeaderWord>& words_;
  const Extent& form_;
  std::vector<Point> points_;
};

/// Each choice of words, the simplest first.
std::vector<Extent> extent_forms(const std::vector<HeaderWord>& words, std::uint64_t padding) {
  std::vector<Extent> forms;
  const auto add = [&](const Word& count, std::optional<Word> stride, std::optional<Word> header) {
    Extent& form = forms.emplace_back();
    form.count = count;
    form.stride.word = stride;
    form.header.word = header;
    form.padding = padding;
  };
  for (const HeaderWord& count : words) {
    if (count.distinct_values > 1) add(count.word, {}, {});
  }
  // Of two words that could change places, the more varied is the count.
  std::vector<HeaderWord> by_variety = words;
  std::ranges::stable_sort(by_variety, std::greater(), &HeaderWord::distinct_values);
  for (const HeaderWord& count : by_variety) {
    for (const HeaderWord& other : words) {
      if (count.distinct_values < 3 || other.distinct_values < 2 || other.word.overlaps(count.word))
        continue;
      add(count.word, other.word, {});
      add(count.word, {}, other.word);
    }
  }
  return forms;
}

}  // namespace

Json Padding::describe() const {
  return Json::Object{{"kind", "padding"},
                      {"text", fmt::format("zeros fill it to a multiple of {} bytes{}", multiple,
                                           by_pack ? ", which its pack adds" : "")},
                      {"multiple", multiple}};
}

std::optional<Padding> propose_padding(const Specimens& specimens) {
  constexpr std::uint64_t usual_multiple = 16;
  constexpr std::uint64_t largest_multiple = 1 << 16;
  constexpr std::size_t least_bits = 16;
  std::set<std::uint64_t> sizes;
  std::uint64_t most_zeros = 0;
  std::size_t ending_in_zeros = 0;
  for (const Specimen& one : specimens.all) {
    sizes.insert(one.size);
    most_zeros = std::max(most_zeros, one.size - one.used);
    if (one.used < one.size) ++ending_in_zeros;
  }
  Padding padding;
  padding.by_pack = std::ranges::all_of(specimens.all, &Specimen::in_pack);
  // A few sizes may all be multiples of more by chance.
  padding.multiple = std::clamp(std::bit_ceil(most_zeros), usual_multiple, largest_multiple);
  while (specimens.support([&](const Specimen& one) { return padding.holds(one); }) == 0)
    padding.multiple /= 2;
  const bool is_beyond_chance =
      padding.by_pack ||
      (sizes.size() >= 3 && sizes.size() * std::countr_zero(padding.multiple) >= least_bits);
  if (padding.multiple < 4 || !is_beyond_chance || 2 * ending_in_zeros <= specimens.all.size())
    return std::nullopt;
  return padding;
}

std::vector<Word> Extent::words() const {
  std::vector<Word> words{count};
  for (const std::optional<Word>& word : {stride.word, header.word}) {
    if (word) words.push_back(*word);
  }
  return words;
}

bool Extent::holds(const Specimen& specimen) const {
  const auto number = count.in(specimen.start);
  const auto each = stride.in(specimen.start);
  const auto before = header.in(specimen.start);
  if (!number || !each || !before) return false;
  const auto [low, high] = possible_ends(specimen, padding);
  const std::uint64_t end = *before + *number * *each;
  return end >= low && end <= high;
}

Json Extent::describe() const {
  std::string text = count.text();
  if (stride.word) {
    text += fmt::format(
        " and {} are the count and size of records, in either order, after a header of {} bytes",
        stride.text(), header.text());
  } else if (counts_records()) {
    text += fmt::format(" counts records of {} bytes{}, after a header of {}", stride.text(),
                        stated_by ? fmt::format(" (as {} says)", stated_by->text()) : "",
                        header.word ? "the size in " + header.text() : header.text() + " bytes");
  } else {
    text += " is the size";
    if (header.word || header.fixed > 0) text += ", less " + header.text();
    if (stride.fixed > 1) text += ", in units of " + stride.text();
  }
  if (padding > 0) text += ", without the padding";
  if (has_rival) text += "; other sizes fit too";
  const auto fixed = [](const Term& term) { return term.word ? Json() : Json(term.fixed); };
  return Json::Object{{"kind", counts_records() ? "count" : "size"},
                      {"text", text},
                      {"offset", count.offset},
                      {"type", count.type()},
                      {"header_size", fixed(header)},
                      {counts_records() ? "record_size" : "unit", fixed(stride)}};
}

std::vector<Extent> propose_extents(const Specimens& specimens,
                                    const std::vector<HeaderWord>& words, std::uint64_t padding) {
  std::vector<std::pair<Extent, std::size_t>> fits;
  for (const std::uint64_t zeros : std::set<std::uint64_t>{0, padding}) {
    for (const Extent& form : extent_forms(words, zeros)) {
      if (auto fit = ExtentFit(specimens, words, form).best()) fits.push_back(std::move(*fit));
    }
  }
  std::ranges::stable_sort(fits, std::greater(), [](const auto& fit) {
    return std::pair(fit.second, -std::ssize(fit.first.words()));
  });
  std::vector<Extent> extents;
  std::vector<Word> explained;
  for (const auto& [extent, support] : fits) {
    const std::vector<Word> own = extent.words();
    if (std::ranges::find_first_of(own, explained, &Word::overlaps) != own.end()) continue;
    explained.insert(explained.end(), own.begin(), own.end());
    extents.push_back(extent);
  }
  return extents;
}

}  // namespace tor::survey
