#include "harness/jobs/import/yaml.hpp"

#include <yaml.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "codec/base/text.hpp"

namespace tor::ksy {
namespace {

class YamlReader {
 public:
  YamlReader(const std::string& file, std::string_view source)
      : file_(std::make_shared<const std::string>(file)), source_(source) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(source.empty() ? "" : source.data()),
        source.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() { yaml_parser_delete(&parser_); }

  /// The next whole node. Nothing at the end of a list, a map or the file.
  std::optional<Yaml> next(std::size_t depth = 0) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser_, &event) == 0) {
      const bool is_bad_byte = parser_.error == YAML_READER_ERROR;
      Place{file_,
            is_bad_byte ? line_at(source_, parser_.problem_offset) : parser_.problem_mark.line + 1}
          .fail("not YAML: {}", parser_.problem != nullptr ? parser_.problem : "out of memory");
    }
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> held(&event, yaml_event_delete);
    const auto name_of = [](const yaml_char_t* anchor) {
      return std::string(anchor == nullptr ? "" : reinterpret_cast<const char*>(anchor));
    };
    Yaml node{.place = {file_, event.start_mark.line + 1}};
    const std::size_t weight_before = weight_;
    std::string anchor;
    switch (event.type) {
      case YAML_STREAM_START_EVENT:
      case YAML_DOCUMENT_START_EVENT:
      case YAML_DOCUMENT_END_EVENT:
        return next(depth);
      case YAML_ALIAS_EVENT: {
        const auto found = anchors_.find(name_of(event.data.alias.anchor));
        if (found == anchors_.end()) node.place.fail("this alias has no anchor before it");
        spend(found->second.second, node.place);
        return found->second.first;
      }
      case YAML_SCALAR_EVENT:
        anchor = name_of(event.data.scalar.anchor);
        node.scalar.assign(reinterpret_cast<const char*>(event.data.scalar.value),
                           event.data.scalar.length);
        node.is_quoted = event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        break;
      case YAML_SEQUENCE_START_EVENT:
        anchor = name_of(event.data.sequence_start.anchor);
        node.kind = Yaml::Kind::list;
        break;
      case YAML_MAPPING_START_EVENT:
        anchor = name_of(event.data.mapping_start.anchor);
        node.kind = Yaml::Kind::map;
        break;
      default:
        return std::nullopt;
    }
    spend(sizeof node + node.scalar.size(), node.place);
    if (node.kind != Yaml::Kind::scalar) read_children(node, depth + 1);
    if (!anchor.empty()) {
      anchors_.insert_or_assign(anchor, std::pair(node, weight_ - weight_before));
      spend(weight_ - weight_before, node.place);
    }
    return node;
  }

 private:
  void read_children(Yaml& node, std::size_t depth) {
    constexpr std::size_t deepest = 100;
    if (depth > deepest) node.place.fail("lists and maps lie more than {} deep", deepest);
    std::set<std::string> seen;
    while (std::optional<Yaml> child = next(depth)) {
      const bool is_key = node.kind == Yaml::Kind::map && node.keys.size() == node.values.size();
      if (is_key && child->kind == Yaml::Kind::scalar && !seen.insert(child->scalar).second)
        child->place.fail("the key \"{}\" is repeated", child->scalar);
      (is_key ? node.keys : node.values).push_back(std::move(*child));
    }
  }

  /// Aliases of aliases can make a few lines stand for gigabytes.
  void spend(std::size_t bytes, const Place& place) {
    constexpr std::size_t most_megabytes = 64;
    weight_ += bytes;
    if (weight_ > most_megabytes << 20)
      place.fail("the description takes more than {} MiB of memory", most_megabytes);
  }

  yaml_parser_t parser_{};
  std::shared_ptr<const std::string> file_;
  std::string_view source_;
  std::map<std::string, std::pair<Yaml, std::size_t>> anchors_;
  std::size_t weight_ = 0;
};

}  // namespace

Yaml Yaml::parse(const std::string& file, std::string_view source) {
  YamlReader reader(file, source);
  std::optional<Yaml> document = reader.next();
  if (!document) Place{std::make_shared<const std::string>(file), 1}.fail("the file is empty");
  if (const std::optional<Yaml> more = reader.next())
    more->place.fail("expected one YAML document, found a second");
  return std::move(*document);
}

const Yaml& Yaml::as(Kind wanted) const {
  constexpr std::array<std::string_view, 3> names{"a single value", "a list", "a map"};
  if (kind != wanted && (kind != Kind::scalar || !scalar.empty())) {
    place.fail("expected {}, found {}", names.at(static_cast<std::size_t>(wanted)),
               names.at(static_cast<std::size_t>(kind)));
  }
  return *this;
}

const std::string& Yaml::text() const {
  return as(Kind::scalar).scalar;
}

bool Yaml::flag() const {
  if (text() != "true" && text() != "false")
    place.fail("expected true or false, found \"{}\"", text());
  return text() == "true";
}

std::vector<const Yaml*> Yaml::one_or_many() const {
  if (kind != Kind::list) return {this};
  std::vector<const Yaml*> items;
  items.reserve(values.size());
  for (const Yaml& item : values) items.push_back(&item);
  return items;
}

const Yaml* Yaml::find(std::string_view key) const {
  const auto found = std::ranges::find(as(Kind::map).keys, key, &Yaml::scalar);
  return found == keys.end() ? nullptr : &values[found - keys.begin()];
}

void Yaml::allow_only(std::string_view known) const {
  const std::vector<std::string_view> words = split(known, ' ');
  for (const Yaml& key : as(Kind::map).keys) {
    if (key.text().starts_with('-') || std::ranges::count(words, key.scalar) > 0) continue;
    key.place.fail("unknown key \"{}\"{}", key.scalar,
                   suggestion(key.scalar, {words.begin(), words.end()}));
  }
}

}  // namespace tor::ksy
