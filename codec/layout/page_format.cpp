// A format that has only a page, and how its entries are recognised.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "codec/base/text.hpp"
#include "codec/core/registry.hpp"
#include "codec/layout/parse/page.hpp"
#include "codec/layout/run/probes.hpp"
#include "codec/layout/run/reader.hpp"
#include "codec/layout/run/writer.hpp"
#include "codec/pages/settings.hpp"

namespace tor::layout {
namespace {

/// What is known of a page before it is compiled, and that a Format needs to be constructed.
struct Parsed {
  Parsed(const Spec& spec, const std::string& name) : page(parse_format(spec, name)) {
    details.name = page->name;
    details.padded_to = root_table().padded_to;
    const PageSettings& settings = root_table().page_settings;
    if (const auto misfits = settings.find(misfits_setting); misfits != settings.end()) {
      details.weak_magic = equal_any_case(misfits->second.value, "carried");
      if (!details.weak_magic && !equal_any_case(misfits->second.value, "refused"))
        throw PageError(root_table().file, misfits->second.line,
                        "Misfits: expected carried or refused");
    }
    for (const PageTable* table : page->sources) add_page(table->page);
    for (const model::Record& record : page->records) {
      for (const model::Field& field : record.fields) add_entry(field);
    }
    for (const model::CaseTable& table : page->case_tables) {
      for (const model::Case& one : table.cases) add_entry(one.field);
    }
  }

  const PageTable& root_table() const { return *page->records.front().table; }

  void add_page(const std::string& other) {
    if (other != page->name && std::ranges::count(details.other_pages, other) == 0)
      details.other_pages.push_back(other);
  }

  void add_entry(const model::Field& field) {
    const auto* entry = field.type.leaf().as<model::Entry>();
    if (entry == nullptr) return;
    details.holds = "*";
    if (!entry->format.empty() && entry->format != "raw") add_page(entry->format);
  }

  std::shared_ptr<const model::Page> page;
  FormatInfo details;
};

struct Compiled {
  explicit Compiled(const Parsed& parsed) : plan(parsed.page), details(parsed.details) {
    details.rules.assign(plan.rules.all.begin(), plan.rules.all.end());
    details.truncated = plan.rules.truncated;
    for (const Schema& schema : plan.schemas)
      schemas_of_plan.push_back(schema.columns.empty() ? nullptr : &schemas.emplace_back(schema));
  }

  Plan plan;
  FormatInfo details;
  std::list<Schema> schemas;
  std::vector<const Schema*> schemas_of_plan;
};

class PageFormat final : private Parsed, public Format {
 public:
  PageFormat(const Spec& spec, const std::string& name, bool is_deferred)
      : Parsed(spec, name),
        Format(details),
        built_in_(spec.is_built_in(name)),
        is_deferred_(is_deferred) {
    if (!is_deferred) details = compiled().details;
    marks_ = find_own_marks();
    std::erase_if(marks_,
                  [](const Mark& mark) { return mark.offset >= Candidate::prefix_limit / 2; });
    for (const Location& location : spec.locations()) {
      if (location.format == name) locations_.push_back(&location);
    }
    for (const PageTable& table : spec.tables()) {
      if (table.page == name && table.outside && is_layout_table(table))
        outside_tables_.push_back(&table);
    }
  }

  bool is_deferred() const override { return is_deferred_; }
  const FormatInfo& compiled_info() const override { return compiled().details; }
  const std::list<Schema>& schemas() const override { return compiled().schemas; }

  Match recognise(const Candidate& candidate) const override {
    if (is_own_payload(candidate)) {
      // Its name and place are those of the layer around it, so only a long magic can tell.
      const bool certain = !has_weak_magic() && marks_matched(candidate.prefix) == marks_.size();
      return certain ? Match::by_content : Match::no;
    }
    if (marks_.empty()) return is_placed(candidate) ? Match::by_content : Match::no;
    if (is_out_of_place(candidate)) return Match::no;
    const std::size_t matched = marks_matched(candidate.prefix);
    // A magic that is a word must not claim every text that starts with it, unless someone asks.
    if (matched == 0 || (built_in_ && !has_magic(candidate.prefix, ""))) return Match::no;
    if (matched == marks_.size()) return Match::by_content;
    // Its magic and its name say what it should be, so it is refused rather than skipped.
    const bool is_named =
        candidate.entry().empty() && lower(candidate.name).ends_with('.' + page->name);
    return is_named || is_placed(candidate) ? Match::by_name : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    if (!in.guided() && in.candidate().only_format.empty() && !is_placed(in.candidate()))
      refuse_if_claimed_twice(in.candidate());
    in.report_fit(root_table(), {Fit::applied});
    return read_page(compiled().plan, compiled().schemas_of_plan, in);
  }

  void encode(Encoder& out) const override {
    write_page(compiled().plan, compiled().schemas_of_plan, out);
  }

  bool search_probes(Rule rule, const Node& node, const Attempt& attempt) const override {
    layout::search_probes(compiled().plan, compiled().schemas_of_plan, rule, node, attempt);
    return true;
  }

  bool is_stock(std::string_view name, const Kept& kept) const override {
    return note::is_stock(name) || (name.ends_with(note::slack) && kept.bytes.empty());
  }

  std::vector<const PageTable*> optional_tables() const override {
    return root_table().outside && !built_in_ ? std::vector{&root_table()}
                                              : std::vector<const PageTable*>();
  }

  void explain_miss(const Candidate& candidate, const Format* taker, Fits& fits) const override {
    const std::size_t matched = marks_matched(candidate.prefix);
    const std::string where = fmt::format("{}{}", candidate.name, candidate.entry());
    Fit fit{1 + 2 * matched + (lower(candidate.name).ends_with('.' + page->name) ? 1 : 0)};
    if (marks_.empty() || is_out_of_place(candidate)) {
      fit.reason = locations_.empty()
                       ? fmt::format(
                             "its first record has no constant at a fixed offset, and it has no "
                             "Path table; --as {} reads a file by it",
                             page->name)
                       : fmt::format("no entry lies where its Path table says, as at {}",
                                     locations_.front()->path);
    } else if (matched == marks_.size()) {
      fit.reason = fmt::format(
          "{} has its constants, but {}", where,
          taker != nullptr ? fmt::format("is read as {}", taker->name()) : "was left out");
    } else {
      const Mark& mark = marks_[matched];
      const std::vector<std::string>& forms = mark.forms;
      fit.looks_alike =
          matched > 0 && !marks_.front().forms.empty() && marks_.front().forms.front().size() >= 4;
      const std::size_t size = forms.empty() ? mark.field->number().size : forms.front().size();
      const std::string_view found =
          as_text(candidate.prefix).substr(std::min(mark.offset, candidate.prefix.size()), size);
      fit.reason = fmt::format("its {} at offset {} is {}, and {} has {} there", mark.field->name,
                               mark.offset, mark.field->value->text, where,
                               found.empty() ? "nothing" : show_constant(found));
    }
    keep_best(fits, root_table(), std::move(fit));
  }

  /// Those of its tables that no Type cell names.
  std::vector<const PageTable*> unnamed_tables() const {
    std::vector<const PageTable*> tables = outside_tables_;
    std::erase_if(tables, [&](const PageTable* table) {
      return std::ranges::count(page->sources, table) > 0;
    });
    return tables;
  }

 private:
  const Compiled& compiled() const {
    if (const Compiled* ready = ready_.load(std::memory_order_acquire)) return *ready;
    const std::scoped_lock lock(mutex_);
    if (!compiled_) ready_ = &compiled_.emplace(static_cast<const Parsed&>(*this));
    return *compiled_;
  }

  std::vector<Mark> find_own_marks() try {
    if (!is_deferred_) return compiled().plan.marks;
    shallow_tree_ = build_shallow_tree(*page);
    return find_marks(shallow_tree_, find_sizes(shallow_tree_));
  } catch (const PageError&) {
    // The fault may be one that only the shallow tree has.
    return compiled().plan.marks;
  }

  /// How many hold, from the first. After that one, an entry that ends too soon is only cut short.
  std::size_t marks_matched(ByteSpan prefix) const {
    std::size_t matched = 0;
    for (const auto& [field, offset, forms, numbers] : marks_) {
      const std::string_view found = as_text(prefix).substr(std::min(offset, prefix.size()));
      bool holds = std::ranges::any_of(forms, [&](const std::string& form) {
        return found.starts_with(form) || (matched > 0 && form.starts_with(found));
      });
      if (forms.empty() && found.size() >= field->number().size) {
        holds = std::ranges::count(numbers, field->number().value_at(as_bytes(found).data())) > 0;
      }
      if (!holds) break;
      ++matched;
    }
    return matched;
  }

  bool is_placed(const Candidate& candidate) const {
    return std::ranges::any_of(
        locations_, [&](const Location* location) { return candidate.is_at(*location); });
  }

  /// Whether it lies in a layer of this format, within one file, and no Path row lists it apart
  /// from that layer.
  bool is_own_payload(const Candidate& candidate) const {
    bool has_own_number = false;
    for (const Candidate* layer = &candidate; layer != nullptr && !layer->is_file();
         layer = layer->outer) {
      has_own_number = has_own_number || layer->index.has_value();
      if (layer->parent == this) return !has_own_number || !is_placed(candidate);
    }
    return false;
  }

  /// Other data often starts with a magic of under four bytes.
  bool has_weak_magic() const {
    std::size_t bytes = 0;
    for (const Mark& mark : marks_) bytes += mark.forms.empty() ? 0 : mark.forms.front().size();
    return bytes < 4;
  }

  /// A weak magic counts only where the page's Path table says, if it has one.
  bool is_out_of_place(const Candidate& candidate) const {
    return !locations_.empty() && has_weak_magic() && !is_placed(candidate);
  }

  void refuse_if_claimed_twice(const Candidate& candidate) const {
    for (const auto& format : candidate.registry->formats()) {
      const auto* other = dynamic_cast<const PageFormat*>(format.get());
      if (other == nullptr || other == this || other->built_in_ != built_in_ ||
          other->recognise(candidate) != Match::by_content)
        continue;
      Reader::refuse(
          0, "magic", "pages.ambiguous",
          fmt::format("expected bytes that one page claims, found that {} and {} both do; "
                      "give one another constant, or a Path table, or choose with --as",
                      root_table().file, other->root_table().file));
    }
  }

  bool built_in_;
  bool is_deferred_;
  mutable std::mutex mutex_;
  mutable std::optional<Compiled> compiled_;
  mutable std::atomic<const Compiled*> ready_ = nullptr;
  FieldTree shallow_tree_;  ///< The marks of a deferred page point into it.
  std::vector<Mark> marks_;
  std::vector<const Location*> locations_;
  std::vector<const PageTable*> outside_tables_;
};

}  // namespace
}  // namespace tor::layout

std::vector<std::unique_ptr<tor::Format>> tor::load_page_formats(Spec& spec) {
  std::vector<std::unique_ptr<Format>> formats;
  std::vector<const layout::PageFormat*> loaded;
  const auto is_outside = [&](const std::string& page) { return !spec.is_built_in(page); };
  const std::size_t outside = std::ranges::count_if(spec.format_pages(), is_outside);
  for (const std::string& page : spec.format_pages()) {
    auto format = std::make_unique<layout::PageFormat>(
        spec, page, outside > most_pages_compiled_at_once && is_outside(page));
    loaded.push_back(format.get());
    formats.push_back(std::move(format));
  }
  for (const layout::PageFormat* format : loaded) {
    for (const PageTable* table : format->unnamed_tables()) {
      const bool lent = std::ranges::any_of(formats, [&](const auto& other) {
        return std::ranges::count(other->info().other_pages, table->page) > 0;
      });
      if (!lent) spec.pass_over(*table, "no Type cell leads to it");
    }
  }
  return formats;
}
