#include "codec/layout/analysis/lookup.hpp"

#include <fmt/format.h>

#include <functional>
#include <span>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

using NameVisitor = std::function<void(const Field& field, const std::string& path)>;

void visit_named(const Field& record, bool inline_records, const std::string& prefix,
                 const NameVisitor& visit) {
  for (const Field* field : record.inner) {
    if (field->kind == Kind::byte_order) continue;
    if (field->kind != Kind::word) visit(*field, prefix + field->name);
    // While the tree is being built, a substream may have no content yet.
    const Field* inner = field;
    while (inner->kind == Kind::substream && !inner->inner.empty()) inner = &inner->item();
    if (inner->is_transparent()) {
      visit_named(*inner, inline_records, prefix, visit);
    } else if (inner->kind == Kind::group && inline_records) {
      visit_named(*inner, true, prefix + field->name + '.', visit);
    }
  }
}

class PathFinder {
 public:
  /// `aliases` counts the lets that have led here, each by naming the next.
  PathFinder(const Field& from, Clause clause, const Reference& reference, std::size_t aliases = 0)
      : from_(from.is_parameter() && clause == Clause::let ? *from.outer : from),
        asker_(from),
        clause_(clause),
        reference_(reference),
        aliases_(aliases) {
    if (clause == Clause::until) scopes_.push_back(from.record);
    for (const Field* scope = from_.scope; scope != nullptr; scope = scope->scope) {
      if (!scope->is_transparent()) scopes_.push_back(scope);
    }
  }

  /// With `to_value`, a route goes on through substreams and cases to what they hold.
  std::vector<Route> run(bool to_value) {
    to_value_ = to_value;
    const std::string_view name = reference_.name;
    for (const bool sees_later : {false, true}) {
      if (!sees_later && is_test_after(clause_)) continue;
      // The longest start of the path that is a name by itself.
      for (std::size_t end = std::min(name.find('['), name.size()); end != name.npos && end > 0;
           end = name.rfind('.', end - 1)) {
        const Route start = find_name(name.substr(0, end), sees_later);
        if (start.field != nullptr) descend(start, name.substr(end), reference_.subscripts);
        if (!routes_.empty()) return std::move(routes_);
      }
    }
    follow_words();
    return std::move(routes_);
  }

  /// Offers each field that can be named, a record at a time, until `offer` has taken one.
  void search_names(bool sees_later,
                    const std::function<bool(const Route&, const std::string& path, bool is_later)>&
                        offer) const {
    bool taken = false;
    for (const bool inline_records : {false, true}) {
      for (const Field* scope : scopes_) {
        visit_named(*scope, inline_records, "", [&](const Field& field, const std::string& path) {
          if (is_hidden(field, *scope)) return;
          const bool earlier =
              (clause_ == Clause::until && scope == scopes_.front()) || field.is_before(from_) ||
              (field.holds(from_) && &field != &from_ &&
               (reference_.aspect == Aspect::offset || reference_.aspect == Aspect::area ||
                (field.is_array() && !reference_.is_bare())));
          if ((earlier || sees_later) && offer({&field, scope}, path, !earlier)) taken = true;
        });
        if (taken) return;
      }
    }
  }

 private:
  /// An array is not hidden by the item that was named after it, nor is a field by a let of the
  /// same name that is made from it.
  bool is_hidden(const Field& field, const Field& scope) const {
    if (scope.heading() != nullptr) return &field == &from_ && clause_ == Clause::let;
    if (clause_ == Clause::check || clause_ == Clause::until) return !reference_.is_bare();
    return field.holds(from_);
  }

  /// Within one record, the last earlier field of that name wins, and else the first later one.
  Route find_name(std::string_view name, bool sees_later) const {
    Route found;
    search_names(sees_later, [&](const Route& one, const std::string& path, bool is_later) {
      if (!equal_any_case(path, name) && !equal_any_case(one.field->name, name)) return false;
      if (found.field == nullptr || !is_later) found = one;
      return true;
    });
    return found;
  }

  /// `root.x` and `parent.parent.x`, where no field has such a name.
  void follow_words() {
    std::vector<const Field*> records = scopes_;
    std::erase_if(records, [](const Field* one) { return one->heading() == nullptr; });
    // A row that was made around an item stands for the item in its `until`.
    if (clause_ == Clause::until && from_.wraps_item()) records.insert(records.begin(), records[0]);
    std::string_view path = reference_.name;
    std::size_t at = 0;
    for (bool is_first = true;; is_first = false) {
      const std::size_t start = is_first ? 0 : 1;
      if (path.size() <= start) break;
      const std::string word = lower(path.substr(start, path.find_first_of(".[", start) - start));
      if (word == "parent" || word == "parent()") {
        // The record around one that recurs is another at each depth.
        if (at + 1 >= records.size() || recurs_in(*records[at])) return;
        ++at;
      } else if ((word == "root" || word == "root()") && !records.empty()) {
        while (at + 1 < records.size() &&
               records[at + 1]->heading()->page == records[at]->heading()->page)
          ++at;
      } else if (is_first) {
        return;
      } else {
        break;
      }
      path.remove_prefix(start + word.size());
    }
    descend({records[at], records[at]}, path, reference_.subscripts);
  }

  static bool recurs_in(const Field& record) {
    const std::function<bool(const Field*)> repeats = [&](const Field* field) {
      return field->record == &record || std::ranges::any_of(field->inner, repeats);
    };
    return std::ranges::any_of(record.inner, repeats);
  }

  bool wants_each(const Route& route) const {
    return reference_.fold != Fold::no &&
           std::ranges::count(route.steps, Way::each, &Route::Step::way) == 0;
  }

  static Route onward(Route route, const Field& field, std::optional<Route::Step> step = {}) {
    route.field = &field;
    if (step) route.steps.push_back(std::move(*step));
    return route;
  }

  /// `path` is empty, or starts with "." or "[]".
  void descend(const Route& route, std::string_view path, std::span<const ExprPtr> subscripts) {
    const Field& field = *route.field;
    const bool goes_on = !path.empty() || wants_each(route);
    if (field.kind == Kind::let && (goes_on || reference_.aspect != Aspect::value) &&
        follow_alias(route, path, subscripts))
      return;
    if (!goes_on && !to_value_) return routes_.push_back(route);
    if (field.kind == Kind::variant) {
      take_cases(route, path, subscripts);
    } else if (field.wraps_item() ||
               (field.kind == Kind::substream && (goes_on || !reference_.is_plain))) {
      if (!field.inner.empty()) descend(onward(route, field.item()), path, subscripts);
    } else if (!goes_on) {
      routes_.push_back(route);
    } else if (path.starts_with("[]")) {
      take_subscript(route, path.substr(2), subscripts);
    } else if (field.is_array()) {
      if (wants_each(route) && !field.inner.empty())
        descend(onward(route, field.item(), {{Way::each, &field}}), path, subscripts);
    } else if (field.is_record() && !path.empty()) {
      const std::string_view name = path.substr(1, path.find_first_of(".[", 1) - 1);
      const auto step = field.recurs() && !field.is_item()
                            ? std::optional(Route::Step{Way::recurs, &field})
                            : std::nullopt;
      visit_named(*field.record, false, "", [&](const Field& inner, const std::string& own) {
        if (equal_any_case(own, name))
          descend(onward(route, inner, step), path.substr(1 + name.size()), subscripts);
      });
    }
  }

  /// `body.length` is that field of any case, and `body.Header.length` of the case `Header` alone.
  void take_cases(const Route& route, std::string_view path, std::span<const ExprPtr> subscripts) {
    const std::size_t before = routes_.size();
    for (const Field* choice : route.field->inner)
      descend(onward(route, *choice, {{Way::choice, choice}}), path, subscripts);
    if (routes_.size() > before || !path.starts_with('.')) return;
    const std::string_view name = path.substr(1, path.find('.', 1) - 1);
    for (const Field* choice : route.field->inner) {
      if (choice->heading() != nullptr && equal_any_case(choice->heading()->heading, name))
        descend(onward(route, *choice, {{Way::choice, choice}}), path.substr(1 + name.size()),
                subscripts);
    }
  }

  void take_subscript(const Route& route, std::string_view path,
                      std::span<const ExprPtr> subscripts) {
    const Field& field = *route.field;
    if (subscripts.empty()) return;
    const ExprPtr& position = subscripts.front();
    const Int column = constant_of(position).value_or(-1);
    if (field.is_array() && !field.inner.empty()) {
      descend(onward(route, field.item(), {{Way::subscript, &field, position, &asker_}}), path,
              subscripts.subspan(1));
    } else if ((field.kind == Kind::bytes || field.kind == Kind::let) && path.empty()) {
      routes_.push_back(onward(route, field, {{Way::byte, &field, position, &asker_}}));
    } else if (field.kind == Kind::columns && column >= 0 && column < field.inner.size()) {
      descend(onward(route, *field.inner[static_cast<std::size_t>(column)]), path, {});
    }
  }

  /// A let or a parameter that only names a record or an array stands for that.
  bool follow_alias(const Route& route, std::string_view path,
                    std::span<const ExprPtr> subscripts) {
    const auto* named = route.field->as<model::Let>().expr->as<Reference>();
    if (named == nullptr || named->aspect != Aspect::value || named->fold != Fold::no ||
        !route.steps.empty() || aliases_ >= model::deepest_record)
      return false;
    ++aliases_;
    for (const Route& start : PathFinder(*route.field, Clause::let, *named, aliases_).run(false)) {
      if (start.field->kind != Kind::bytes || !path.starts_with("[]"))
        descend(start, path, subscripts);
    }
    --aliases_;
    return !routes_.empty();
  }

  const Field& from_;  ///< An argument sees the names that its record's row sees.
  const Field& asker_;
  Clause clause_;
  const Reference& reference_;
  std::size_t aliases_;
  bool to_value_ = false;
  std::vector<const Field*> scopes_;  ///< The innermost first.
  std::vector<Route> routes_;
};

}  // namespace

std::vector<Route> find_routes(const Field& from, Clause clause, const Reference& reference) {
  return PathFinder(from, clause, reference)
      .run(reference.aspect <= Aspect::count || reference.is_plain);
}

std::string why_not_found(const Field& from, Clause clause, const Reference& reference) {
  const std::string& name = reference.name;
  if (reference.aspect == Aspect::size && equal_any_case(name, "entry")) {
    return "size(entry) is not known until the entry is read; only a Value can use it";
  }
  std::vector<std::string> visible{"rest", "here", "end", "index"};
  PathFinder(from, clause, reference)
      .search_names(true, [&](const Route& /*field*/, const std::string& path, bool /*is_later*/) {
        visible.push_back(path);
        return false;
      });
  const std::string start = name.substr(0, name.find_first_of(".["));
  const bool has_start = std::ranges::any_of(
      visible, [&](const std::string& one) { return equal_any_case(one, start); });
  if (has_start && reference.fold != Fold::no && start == name)
    return fmt::format("\"{}\" is not an array", name);
  if (has_start && start != name) {
    return fmt::format(
        "\"{}\" has no part \"{}\"; a field of an array's item is named as in {}[0].x", start,
        name.substr(start.size()), start);
  }
  return fmt::format("there is no field \"{}\"{}", name, suggestion(name, visible));
}

}  // namespace tor::layout
