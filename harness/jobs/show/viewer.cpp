#include "harness/jobs/show/viewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "codec/base/text.hpp"
#include "harness/corpus/claim_index.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/outcome.hpp"
#include "harness/support/theme.hpp"

namespace tor::show {
namespace {

/// A JSON list that is written an item at a time, as it may have a million.
class JsonList {
 public:
  void add(std::int64_t number) { separate() += std::to_string(number); }
  void add_id(std::uint32_t id) { add(id == none ? -1 : std::int64_t{id}); }
  void add(std::string_view text) { append_json_string(separate(), printable(text)); }
  Json json() && { return Json::Verbatim{'[' + std::move(text_) + ']'}; }

 private:
  std::string& separate() { return text_.empty() ? text_ : text_ += ','; }

  std::string text_;
};

/// What the parts that one row of a page describes have in common.
class Kinds {
 public:
  Kinds(const Registry& registry, const Parts& parts) : claims_(registry), parts_(parts) {}

  std::size_t of(PartId id) {
    const Part& part = parts_[id];
    const Node& node = *parts_.region_of(id).node;
    const Range* range =
        part.range == none ? nullptr : &node.ranges.kinds()[node.ranges.items()[part.range].kind];
    const Outline::Field* inner = part.item != nullptr ? part.item->field : nullptr;
    const Claim* claim = range != nullptr ? claims_.find(*node.format, *range) : nullptr;
    const auto [found, added] =
        numbers_.try_emplace({part.field, inner, claim, part.name}, list.size());
    if (added) list.push_back(describe(part, *node.format, claim));
    return found->second;
  }

  Json::Array list;

 private:
  Json describe(const Part& part, const Format& format, const Claim* claim) const {
    const PageTable* table = claim != nullptr ? claim->table : nullptr;
    const PageRow* row = claim != nullptr ? claim->row : nullptr;
    std::string type(claim != nullptr ? table->cell(*row, "Type") : "");
    if (part.field != nullptr) {
      table = part.field->table;
      row = part.field->row;
      claim = claims_.find(format, {.page_row = row});
      type = part.field->type;
      if (part.item->field->type != type) type += ": " + part.item->field->type;
    }
    Json kind = Json::Object{{"name", printable(part.name)}, {"type", printable(type)}};
    if (claim != nullptr) kind.set("confidence", name_of(claim->confidence));
    if (table == nullptr || row == nullptr) return kind;
    // A page that is sent to someone else should not give away the sender's folders.
    const std::string_view file = std::string_view(table->file).substr(table->file.rfind('/') + 1);
    return kind.set("page", printable(fmt::format("{}:{}", file, row->line)))
        .set("meaning", printable(table->cell(*row, "Meaning")))
        .set("source", printable(table->cell(*row, "Source")));
  }

  using Key =
      std::tuple<const Outline::Field*, const Outline::Field*, const Claim*, std::string_view>;

  ClaimIndex claims_;
  const Parts& parts_;
  std::map<Key, std::size_t> numbers_;
};

/// A list for each property, with an item for each part. Parts are numbered afresh in the order of
/// the tree, so that the script finds a part's children right after it.
class PartLists {
 public:
  PartLists(const Registry& registry, const Parts& parts)
      : numbers(parts.all().size()), parts_(parts), kinds_(registry, parts) {
    add(Parts::root, 0);
  }

  Json json() && {
    return Json::Object{
        {"kinds", std::move(kinds_.list)},     {"depth", std::move(depth_).json()},
        {"kind", std::move(kind_).json()},     {"index", std::move(index_).json()},
        {"status", std::move(status_).json()}, {"region", std::move(region_).json()},
        {"offset", std::move(offset_).json()}, {"size", std::move(size_).json()},
        {"value", std::move(value_).json()}};
  }

  std::vector<std::uint32_t> numbers;

 private:
  void add(PartId id, std::int64_t depth) {
    constexpr std::size_t longest_value = 400;
    const Part& part = parts_[id];
    numbers[id] = count_++;
    depth_.add(depth);
    kind_.add(static_cast<std::int64_t>(kinds_.of(id)));
    index_.add_id(part.index);
    status_.add(static_cast<std::int64_t>(part.status));
    region_.add_id(part.region);
    offset_.add(
        static_cast<std::int64_t>(std::min(part.offset, parts_.region_of(id).bytes.size())));
    size_.add(static_cast<std::int64_t>(parts_.bytes_of(id).size()));
    value_.add(value_text(parts_, id, longest_value));
    for (const PartId child : part.children) add(child, depth + 1);
  }

  const Parts& parts_;
  Kinds kinds_;
  std::uint32_t count_ = 0;
  JsonList depth_, kind_, index_, status_, region_, offset_, size_, value_;
};

/// JSON that cannot end the script element that it stands in.
std::string inside_script(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char letter : json) letter == '<' ? text += "\\u003c" : text += letter;
  return text;
}

}  // namespace

Viewer make_viewer(const Registry& registry, const std::string& title, const Parts& parts,
                   PartId selected) {
  PartLists lists(registry, parts);
  std::string buffers;
  std::size_t room = most_viewer_bytes;
  std::uint64_t all_bytes = 0;
  Json::Array regions;
  for (const Region& region : parts.regions()) {
    if (region.buffer == regions.size()) {
      const ByteSpan held = region.bytes.first(std::min(room, region.bytes.size()));
      room -= held.size();
      all_bytes += region.bytes.size();
      buffers += fmt::format(R"(<script type="text/plain" id="bytes{}">)", region.buffer);
      buffers.append(to_base64(held)).append("</script>\n");
    }
    JsonList leaves;
    for (const PartId leaf : region.leaves) leaves.add_id(lists.numbers[leaf]);
    regions.emplace_back(Json::Object{{"owner", lists.numbers[region.owner]},
                                      {"buffer", region.buffer},
                                      {"base", region.base},
                                      {"size", region.bytes.size()},
                                      {"leaves", std::move(leaves).json()}});
  }
  Json::Array refusals;
  for (const auto& [id, placed] : parts.refusals()) {
    const auto [entry, refusal] = placed;
    const Node& node = *parts.regions()[parts[entry].inner].node;
    refusals.emplace_back(
        Json::Object{{"part", lists.numbers[id]},
                     {"region", parts[entry].inner},
                     {"offset", refusal->offset},
                     {"text", printable(Problem::from(node.entry, *refusal).text())}});
  }

  std::vector<std::string> limits;
  if (parts.is_cut())
    limits.push_back(
        fmt::format("the first {} fields", std::min(parts.all().size(), most_viewer_parts)));
  if (all_bytes > most_viewer_bytes)
    limits.push_back(fmt::format("the first {} of {} bytes", most_viewer_bytes, all_bytes));
  Viewer viewer;
  if (!limits.empty()) {
    viewer.left_out = fmt::format("the page shows only {}; FILE#N gives an entry a page of its own",
                                  join(limits, ", and "));
  }

  Json data = Json::Object{{"selected", lists.numbers[selected]},
                           {"leftOut", viewer.left_out},
                           {"regions", std::move(regions)},
                           {"refusals", std::move(refusals)}};
  data.set("parts", std::move(lists).json());
  const std::string script = inside_script(data.dump());
  // Growing would leave copies of the bytes behind. The rest of the page is far below a mebibyte.
  viewer.html.reserve(buffers.size() + script.size() + (1 << 20));
  fmt::format_to(std::back_inserter(viewer.html), fmt::runtime(viewer_html),
                 fmt::arg("title", escape_xml(title)), fmt::arg("theme", html_theme),
                 fmt::arg("style", viewer_css), fmt::arg("script", viewer_js),
                 fmt::arg("script_hash", to_base64(from_hex(sha256(viewer_js)).value_or(Bytes()))),
                 fmt::arg("buffers", buffers), fmt::arg("data", script));
  return viewer;
}

}  // namespace tor::show
