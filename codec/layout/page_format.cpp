// A format that has only a page, and how its entries are recognised.
#include "codec/base/text.hpp"
#include "codec/layout/probes.hpp"
#include "codec/layout/reading.hpp"
#include "codec/layout/record.hpp"
#include "codec/layout/writing.hpp"

namespace tor::layout {
namespace {

/// The bytes that a mark may have. Empty for one that is only some bits of a word.
std::vector<std::string> forms_of(const Field& field) {
  std::vector<std::string> forms = field.allowed_bytes;
  for (std::string& form : forms)
    form = field.length ? form + std::string(*field.length - form.size(), '\0')
                        : form + field.terminator;
  if (!field.number.fills_word()) return forms;
  for (const Int number : field.constant ? std::vector{*field.constant} : field.allowed_numbers) {
    Bytes bytes(field.number.size, 0);
    field.number.store(bytes.data(), static_cast<Cell>(number));
    forms.emplace_back(as_text(bytes));
  }
  return forms;
}

/// What a Format needs before it is constructed.
struct Compiled {
  Compiled(const Spec& spec, const std::string& page) : plan(spec, page) {
    details.name = plan.page;
    details.rules.assign(plan.rules.begin(), plan.rules.end());
    details.truncated = plan.truncated_rule;
    details.holds = plan.holds_entries ? "*" : "";
    details.padded_to = plan.root->table->padded_to;
    for (const PageTable* table : plan.sources) {
      if (table->page != page && std::ranges::count(details.other_pages, table->page) == 0)
        details.other_pages.push_back(table->page);
    }
  }

  Plan plan;
  FormatInfo details;
};

class PageFormat final : private Compiled, public Format {
 public:
  PageFormat(const Spec& spec, const std::string& page)
      : Compiled(spec, page), Format(details), built_in_(spec.is_built_in(page)) {
    for (const TablePlan& table : plan.tables)
      schemas_of_plan_.push_back(table.schema.columns.empty() ? nullptr
                                                              : &add_schema(table.schema));
    for (const Mark& mark : plan.marks) {
      if (mark.offset < Candidate::prefix_limit / 2)
        marks_.push_back({mark, forms_of(*mark.field)});
    }
    for (const Location& location : spec.locations()) {
      if (location.format == page) locations_.push_back(&location);
    }
    for (const PageTable& table : spec.tables()) {
      if (table.page == page && table.outside && is_layout_table(table))
        outside_tables_.push_back(&table);
    }
  }

  Match recognise(const Candidate& candidate) const override {
    if (marks_.empty()) return is_placed(candidate) ? Match::by_content : Match::no;
    if (!locations_.empty() && has_weak_magic() && !is_placed(candidate)) return Match::no;
    const std::size_t matched = marks_matched(candidate.prefix);
    // A magic that is a word must not claim every text that starts with it, unless someone asks.
    if (matched == 0 || (built_in_ && !has_magic(candidate.prefix, ""))) return Match::no;
    if (matched == marks_.size()) return Match::by_content;
    // Its magic and its name say what it should be, so it is refused rather than skipped.
    const bool is_named =
        candidate.entry().empty() && lower(candidate.name).ends_with('.' + plan.page);
    return is_named || is_placed(candidate) ? Match::by_name : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    if (!in.guided() && in.candidate().only_format.empty() && !is_placed(in.candidate()))
      refuse_if_claimed_twice(in.candidate());
    in.report_fit(root_table(), {Fit::applied});
    return Reading(plan, schemas_of_plan_, in).run();
  }

  void encode(Encoder& out) const override { Writing(plan, schemas_of_plan_, out).run(); }

  bool search_probes(Rule rule, const Node& node, const Attempt& attempt) const override {
    layout::search_probes(plan, rule, node, attempt);
    return true;
  }

  bool is_stock(std::string_view note, const Kept& /*kept*/) const override {
    return note.ends_with(unused_suffix) || note.ends_with(present_suffix);
  }

  std::vector<const PageTable*> optional_tables() const override {
    return root_table().outside && !built_in_ ? std::vector{&root_table()}
                                              : std::vector<const PageTable*>();
  }

  void explain_miss(const Candidate& candidate, const Format* taker, Fits& fits) const override {
    const std::size_t matched = marks_matched(candidate.prefix);
    const std::string where = fmt::format("{}{}", candidate.name, candidate.entry());
    Fit fit{1 + 2 * matched + (lower(candidate.name).ends_with('.' + plan.page) ? 1 : 0)};
    if (marks_.empty() || (!locations_.empty() && has_weak_magic() && !is_placed(candidate))) {
      fit.reason =
          locations_.empty()
              ? "its first record has no constant at a fixed offset, and it has no Path table"
              : fmt::format("no entry lies where its Path table says, as at {}",
                            locations_.front()->path);
    } else if (matched == marks_.size()) {
      fit.reason = fmt::format(
          "{} has its constants, but {}", where,
          taker != nullptr ? fmt::format("is read as {}", taker->name()) : "was left out");
    } else {
      const auto& [mark, forms] = marks_[matched];
      fit.looks_alike =
          matched > 0 && !marks_.front().forms.empty() && marks_.front().forms.front().size() >= 4;
      const std::size_t size = forms.empty() ? mark.field->number.size : forms.front().size();
      const std::string_view found =
          as_text(candidate.prefix).substr(std::min(mark.offset, candidate.prefix.size()), size);
      fit.reason = fmt::format("its {} at offset {} is {}, and {} has {} there", mark.field->name,
                               mark.offset, mark.field->table->cell(*mark.field->row, "Value"),
                               where, found.empty() ? "nothing" : show_constant(found));
    }
    keep_best(fits, root_table(), std::move(fit));
  }

  /// Throws PageError if everything that `other` recognises is recognised by this page too.
  void require_apart_from(const PageFormat& other) const {
    const bool covers = !marks_.empty() && std::ranges::all_of(marks_, [&](const Signature& own) {
      return std::ranges::any_of(other.marks_, [&](const Signature& theirs) {
        return theirs.mark.offset == own.mark.offset &&
               std::ranges::any_of(theirs.forms, [&](const std::string& form) {
                 return std::ranges::any_of(
                     own.forms, [&](const std::string& start) { return form.starts_with(start); });
               });
      });
    });
    if (!covers || built_in_ != other.built_in_ || !locations_.empty() || !other.locations_.empty())
      return;
    const Field& field = *marks_.front().mark.field;
    field.fail(
        "Value",
        fmt::format(
            "{} claims the same bytes; give one of the pages another constant, or a Path table",
            other.root_table().file));
  }

  /// Those of its tables that no Type cell names.
  std::vector<const PageTable*> unnamed_tables() const {
    std::vector<const PageTable*> tables = outside_tables_;
    std::erase_if(tables, [&](const PageTable* table) {
      return std::ranges::count(plan.sources, table) > 0;
    });
    return tables;
  }

 private:
  struct Signature {
    Mark mark;
    std::vector<std::string> forms;
  };

  const PageTable& root_table() const { return *plan.root->table; }

  /// How many hold, from the first. After that one, an entry that ends too soon is only cut short.
  std::size_t marks_matched(ByteSpan prefix) const {
    std::size_t matched = 0;
    for (const auto& [mark, forms] : marks_) {
      const std::string_view found = as_text(prefix).substr(std::min(mark.offset, prefix.size()));
      const Field& field = *mark.field;
      bool holds = std::ranges::any_of(forms, [&](const std::string& form) {
        return found.starts_with(form) || (matched > 0 && form.starts_with(found));
      });
      if (forms.empty() && found.size() >= field.number.size) {
        const Int value = field.number.value_of(field.number.load(as_bytes(found).data()));
        holds = field.constant == value || std::ranges::count(field.allowed_numbers, value) > 0;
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

  /// Other data often starts with a magic of under four bytes.
  bool has_weak_magic() const {
    std::size_t bytes = 0;
    for (const Signature& signature : marks_)
      bytes += signature.forms.empty() ? 0 : signature.forms.front().size();
    return bytes < 4;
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
                      "give one another constant, or choose with --format",
                      root_table().file, other->root_table().file));
    }
  }

  bool built_in_;
  std::vector<const Schema*> schemas_of_plan_;
  std::vector<Signature> marks_;
  std::vector<const Location*> locations_;
  std::vector<const PageTable*> outside_tables_;
};

}  // namespace
}  // namespace tor::layout

std::vector<std::unique_ptr<tor::Format>> tor::load_page_formats(
    const Spec& spec, std::vector<std::string>& warnings) {
  std::vector<std::unique_ptr<Format>> formats;
  std::vector<const layout::PageFormat*> loaded;
  for (const std::string& page : spec.format_pages()) {
    auto format = std::make_unique<layout::PageFormat>(spec, page);
    for (const layout::PageFormat* earlier : loaded) {
      format->require_apart_from(*earlier);
      earlier->require_apart_from(*format);
    }
    loaded.push_back(format.get());
    formats.push_back(std::move(format));
  }
  for (const layout::PageFormat* format : loaded) {
    for (const PageTable* table : format->unnamed_tables()) {
      const bool lent = std::ranges::any_of(formats, [&](const auto& other) {
        return std::ranges::count(other->info().other_pages, table->page) > 0;
      });
      if (!lent)
        warnings.push_back(fmt::format("{}:{}: \"{}\" applies to nothing: no Type cell leads to it",
                                       table->file, table->line, table->heading));
    }
  }
  for (const PageTable* table : spec.tables({}, "record")) {
    if (spec.is_built_in(table->page) && std::ranges::count(spec.format_pages(), table->page) == 0)
      check_record(*table);
  }
  return formats;
}
