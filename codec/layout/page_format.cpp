// A format that has only a page, and how its entries are recognised.
#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/registry.hpp"
#include "codec/layout/parse/page.hpp"
#include "codec/layout/run/probes.hpp"
#include "codec/layout/run/reader.hpp"
#include "codec/layout/run/writer.hpp"
#include "codec/pages/settings.hpp"

namespace tor::layout {
namespace {

/// What a Format needs before it is constructed.
struct Compiled {
  Compiled(const Spec& spec, const std::string& page) : plan(parse_format(spec, page)) {
    details.name = plan.page->name;
    details.rules.assign(plan.rules.all.begin(), plan.rules.all.end());
    details.truncated = plan.rules.truncated;
    details.holds = std::ranges::count(plan.tree, Kind::entry, &Field::kind) > 0 ? "*" : "";
    details.padded_to = plan.root().heading()->padded_to;
    const PageSettings& settings = plan.root().heading()->page_settings;
    if (const auto misfits = settings.find(misfits_setting); misfits != settings.end()) {
      details.weak_magic = equal_any_case(misfits->second.value, "carried");
      if (!details.weak_magic && !equal_any_case(misfits->second.value, "refused"))
        throw PageError(plan.root().heading()->file, misfits->second.line,
                        "Misfits: expected carried or refused");
    }
    const auto add_page = [&](const std::string& other) {
      if (other != page && std::ranges::count(details.other_pages, other) == 0)
        details.other_pages.push_back(other);
    };
    for (const PageTable* table : plan.page->sources) add_page(table->page);
    for (const Field& field : plan.tree) {
      const auto* entry = field.type.as<model::Entry>();
      if (entry != nullptr && !entry->format.empty() && entry->format != "raw")
        add_page(entry->format);
    }
  }

  Plan plan;
  FormatInfo details;
};

class PageFormat final : private Compiled, public Format {
 public:
  PageFormat(const Spec& spec, const std::string& page)
      : Compiled(spec, page), Format(details), built_in_(spec.is_built_in(page)) {
    for (const Schema& schema : plan.schemas)
      schemas_of_plan_.push_back(schema.columns.empty() ? nullptr : &add_schema(schema));
    for (const Mark& mark : plan.marks) {
      if (mark.offset < Candidate::prefix_limit / 2) marks_.push_back(mark);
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
        candidate.entry().empty() && lower(candidate.name).ends_with('.' + plan.page->name);
    return is_named || is_placed(candidate) ? Match::by_name : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    if (!in.guided() && in.candidate().only_format.empty() && !is_placed(in.candidate()))
      refuse_if_claimed_twice(in.candidate());
    in.report_fit(root_table(), {Fit::applied});
    return PageReader(plan, schemas_of_plan_, in).run();
  }

  void encode(Encoder& out) const override { write_page(plan, schemas_of_plan_, out); }

  bool search_probes(Rule rule, const Node& node, const Attempt& attempt) const override {
    layout::search_probes(plan, schemas_of_plan_, rule, node, attempt);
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
    Fit fit{1 + 2 * matched + (lower(candidate.name).ends_with('.' + plan.page->name) ? 1 : 0)};
    if (marks_.empty() || is_out_of_place(candidate)) {
      fit.reason = locations_.empty()
                       ? fmt::format(
                             "its first record has no constant at a fixed offset, and it has no "
                             "Path table; --as {} reads a file by it",
                             plan.page->name)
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

  /// Throws PageError if everything that `other` recognises is recognised by this page too.
  void require_apart_from(const PageFormat& other) const {
    const bool covers = !marks_.empty() && std::ranges::all_of(marks_, [&](const Mark& own) {
      return std::ranges::any_of(other.marks_, [&](const Mark& theirs) {
        return theirs.offset == own.offset &&
               std::ranges::any_of(theirs.forms, [&](const std::string& form) {
                 return std::ranges::any_of(
                     own.forms, [&](const std::string& start) { return form.starts_with(start); });
               });
      });
    });
    // A page that starts with the other's root has its constants by design, and --as chooses.
    const bool is_built_on = std::ranges::count(plan.page->sources, &other.root_table()) > 0 ||
                             std::ranges::count(other.plan.page->sources, &root_table()) > 0;
    if (!covers || is_built_on || built_in_ != other.built_in_ || !locations_.empty() ||
        !other.locations_.empty())
      return;
    marks_.front().field->source.fail(
        "Value",
        fmt::format(
            "{} claims the same bytes; give one of the pages another constant, or a Path table",
            other.root_table().file));
  }

  /// Those of its tables that no Type cell names.
  std::vector<const PageTable*> unnamed_tables() const {
    std::vector<const PageTable*> tables = outside_tables_;
    std::erase_if(tables, [&](const PageTable* table) {
      return std::ranges::count(plan.page->sources, table) > 0;
    });
    return tables;
  }

 private:
  const PageTable& root_table() const { return *plan.root().heading(); }

  /// How many hold, from the first. After that one, an entry that ends too soon is only cut short.
  std::size_t marks_matched(ByteSpan prefix) const {
    std::size_t matched = 0;
    for (const auto& [field, offset, forms] : marks_) {
      const std::string_view found = as_text(prefix).substr(std::min(offset, prefix.size()));
      bool holds = std::ranges::any_of(forms, [&](const std::string& form) {
        return found.starts_with(form) || (matched > 0 && form.starts_with(found));
      });
      if (forms.empty() && found.size() >= field->number().size) {
        const Int value = field->number().value_at(as_bytes(found).data());
        const FieldConstants& constants = plan.constants[*field];
        holds = constants.number ? constants.number == value : constants.allows(value);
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
                      "give one another constant, or choose with --format",
                      root_table().file, other->root_table().file));
    }
  }

  bool built_in_;
  std::vector<const Schema*> schemas_of_plan_;
  std::vector<Mark> marks_;
  std::vector<const Location*> locations_;
  std::vector<const PageTable*> outside_tables_;
};

}  // namespace
}  // namespace tor::layout

std::vector<std::unique_ptr<tor::Format>> tor::load_page_formats(Spec& spec) {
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
      if (!lent) spec.pass_over(*table, "no Type cell leads to it");
    }
  }
  return formats;
}
