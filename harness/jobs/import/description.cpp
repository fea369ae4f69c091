#include "harness/jobs/import/description.hpp"

#include <algorithm>
#include <map>

#include "codec/base/text.hpp"
#include "harness/support/files.hpp"

namespace tor::ksy {
namespace {

const std::string& identifier(const Yaml& node) {
  const std::string& id = node.text();
  if (!is_identifier(id) || id != lower(id) || id[0] == '_')
    node.place.fail("expected an id of small letters, digits and _, found \"{}\"", id);
  return id;
}

const Yaml& required(const Yaml& map, std::string_view key) {
  if (map.find(key) == nullptr) map.place.fail("\"{}\" is missing", key);
  return *map.find(key);
}

std::optional<Syntax> expression_of(const Yaml& map, std::string_view key) {
  return map.find(key) ? std::optional(parse_expression(*map.find(key))) : std::nullopt;
}

std::optional<Syntax> label_of(const Yaml& key) {
  return key.scalar == "_" ? std::nullopt : std::optional(parse_expression(key));
}

bool flag_of(const Yaml& map, std::string_view key, bool otherwise) {
  return map.find(key) ? map.find(key)->flag() : otherwise;
}

std::uint8_t byte_of(const Yaml& node) {
  const Int value = parse_integer(node.text()).value_or(256);
  if (value < -128 || value > 255) node.place.fail("expected a byte, found \"{}\"", node.text());
  return static_cast<std::uint8_t>(value);
}

bool is_big_order(const Yaml& node) {
  if (node.text() != "be" && node.text() != "le")
    node.place.fail("expected le or be, found \"{}\"", node.text());
  return node.text() == "be";
}

std::vector<std::string> texts_of(const Yaml* node) {
  std::vector<std::string> texts;
  if (node == nullptr) return texts;
  for (const Yaml* item : node->one_or_many()) texts.push_back(item->text());
  return texts;
}

std::string doc_of(const Yaml& map) {
  std::string doc = map.text_of("doc");
  for (const std::string& reference : texts_of(map.find("doc-ref"))) doc += "\n\nSee " + reference;
  return doc;
}

/// Calls `visit` with each key and value of the map under `key`, if there is one.
template <class Visit>
void for_each_under(const Yaml& map, std::string_view key, const Visit& visit) {
  const Yaml* const inner = map.find(key);
  for (std::size_t at = 0; inner != nullptr && at < inner->as(Yaml::Kind::map).keys.size(); ++at)
    visit(inner->keys[at], inner->values[at]);
}

void read_contents(const Yaml& node, Field& field) {
  Syntax bytes{Syntax::Kind::list, node.place};
  for (const Yaml* item : node.one_or_many()) {
    const bool is_byte = item != &node && !item->is_quoted && parse_integer(item->text());
    for (const char byte :
         is_byte ? std::string(1, static_cast<char>(byte_of(*item))) : item->text())
      bytes.parts.push_back({.place = node.place, .number = static_cast<std::uint8_t>(byte)});
  }
  field.size = {.place = node.place, .number = bytes.parts.size()};
  field.any_of.push_back(std::move(bytes));
}

void read_valid(const Yaml& node, Field& field) {
  if (node.kind != Yaml::Kind::map) return field.any_of.push_back(parse_expression(node));
  node.allow_only("eq min max any-of in-enum expr");
  if (const Yaml* equal = node.find("eq")) field.any_of.push_back(parse_expression(*equal));
  if (const Yaml* list = node.find("any-of")) {
    for (const Yaml& item : list->as(Yaml::Kind::list).values)
      field.any_of.push_back(parse_expression(item));
  }
  field.least = expression_of(node, "min");
  field.most = expression_of(node, "max");
  field.test = expression_of(node, "expr");
  field.must_be_named = flag_of(node, "in-enum", false);
}

void read_repeat(const Yaml& node, Field& field) {
  const std::string repeat = node.text_of("repeat");
  for (const std::string kind : {"expr", "until"}) {
    if (repeat == kind) {
      field.repeat = kind == "expr" ? Field::Repeat::count : Field::Repeat::until;
      field.repetition = parse_expression(required(node, "repeat-" + kind));
    } else if (const Yaml* stray = node.find("repeat-" + kind)) {
      stray->place.fail("repeat-{0} needs \"repeat: {0}\"", kind);
    }
  }
  if (repeat == "eos") field.repeat = Field::Repeat::to_end;
  if (!repeat.empty() && field.repeat == Field::Repeat::no)
    node.find("repeat")->place.fail("expected expr, until or eos, found \"{}\"", repeat);
}

void read_field_type(const Yaml& node, Field& field) {
  const Yaml* const type = node.find("type");
  if (type == nullptr) return field.types.push_back({{.place = field.place}});
  if (type->kind == Yaml::Kind::map) {
    type->allow_only("switch-on cases");
    field.selector = parse_expression(required(*type, "switch-on"));
    for_each_under(*type, "cases", [&](const Yaml& key, const Yaml& value) {
      field.types.push_back({parse_call(value), label_of(key)});
    });
    if (field.types.empty()) type->place.fail("the switch has no cases");
    return;
  }
  Yaml item = *type;
  if (field.role == Field::Role::parameter && item.text().ends_with("[]")) {
    item.scalar.resize(item.scalar.size() - 2);
    field.repeat = Field::Repeat::to_end;
  }
  field.types.push_back({parse_call(item)});
}

void read_field(const Yaml& node, Field field, Type& type) {
  const std::string layout =
      "doc doc-ref type enum if size size-eos repeat repeat-expr repeat-until contents valid "
      "process encoding terminator consume include eos-error pad-right parent";
  node.allow_only(field.role == Field::Role::parameter  ? "id type enum doc doc-ref"
                  : field.role == Field::Role::value    ? "value enum if doc doc-ref"
                  : field.role == Field::Role::instance ? layout + " pos io"
                                                        : layout + " id");
  constexpr std::size_t most_fields = 5000;
  if (type.fields.size() == most_fields) field.place.fail("a type has over {} fields", most_fields);
  if (type.find(field.id) != nullptr) field.place.fail("the id \"{}\" is repeated", field.id);
  field.owner = &type;
  field.doc = doc_of(node);
  read_field_type(node, field);
  read_repeat(node, field);
  if (const Yaml* names = node.find("enum")) field.enum_name = parse_call(*names);
  if (const Yaml* process = node.find("process")) field.process = parse_call(*process);
  field.encoding = node.find("encoding") ? node.text_of("encoding") : type.encoding;
  field.value = expression_of(node, "value");
  field.condition = expression_of(node, "if");
  field.position = expression_of(node, "pos");
  field.stream = expression_of(node, "io");
  field.size = expression_of(node, "size");
  field.takes_rest = flag_of(node, "size-eos", false);
  if (field.size && field.takes_rest) field.place.fail("expected size or size-eos, found both");
  if (const Yaml* parent = node.find("parent")) {
    field.has_parent = parent->text() != "false";
    field.skips_parent = parent->text() == "_parent";
    if (field.has_parent && !field.skips_parent)
      parent->place.fail("a page cannot give a record this parent");
  }
  if (const Yaml* mark = node.find("terminator")) field.terminator = byte_of(*mark);
  if (const Yaml* pad = node.find("pad-right")) field.pad = byte_of(*pad);
  field.includes_terminator = flag_of(node, "include", false);
  field.consumes_terminator = flag_of(node, "consume", true);
  field.needs_terminator = flag_of(node, "eos-error", true);
  if (const Yaml* contents = node.find("contents")) read_contents(*contents, field);
  if (const Yaml* valid = node.find("valid")) read_valid(*valid, field);
  type.fields.push_back(std::move(field));
}

void read_type_meta(const Yaml& meta, Type& type) {
  meta.allow_only(
      "id title application file-extension xref license ks-version ks-debug ks-opaque-types tags "
      "imports encoding endian bit-endian");
  if (meta.find("encoding")) type.encoding = meta.text_of("encoding");
  if (const Yaml* order = meta.find("bit-endian")) type.has_big_bits = is_big_order(*order);
  const Yaml* const order = meta.find("endian");
  if (order == nullptr) return;
  type.has_chosen_order = order->kind == Yaml::Kind::map;
  type.is_big = type.has_chosen_order ? std::nullopt : std::optional(is_big_order(*order));
  if (!type.has_chosen_order) return;
  type.order_selector = parse_expression(required(*order, "switch-on"));
  for_each_under(*order, "cases", [&](const Yaml& key, const Yaml& value) {
    type.order_cases.push_back({label_of(key), is_big_order(value)});
  });
}

void read_enum(const Yaml& node, Enum& names) {
  for (std::size_t at = 0; at < node.as(Yaml::Kind::map).keys.size(); ++at) {
    const Yaml& key = node.keys[at];
    const Yaml& value = node.values[at];
    const std::optional<Int> number = parse_integer(key.text());
    if (!number) key.place.fail("expected a number, found \"{}\"", key.text());
    const bool is_long = value.kind == Yaml::Kind::map;
    names.members.push_back({*number, key.scalar.starts_with("0x"),
                             identifier(is_long ? required(value, "id") : value),
                             is_long ? doc_of(value) : ""});
  }
}

void read_type(const Yaml& name, const Yaml& node, const Type* outer, Description& description) {
  node.allow_only("meta doc doc-ref params seq instances types enums to-string");
  constexpr std::size_t most_types = 2000;
  if (description.types.size() == most_types)
    name.place.fail("there are over {} types", most_types);
  Type& type =
      description.types.emplace_back(Type{identifier(name), outer, &description, name.place,
                                          node.text_of("doc"), texts_of(node.find("doc-ref"))});
  if (outer != nullptr) {
    type.is_big = outer->is_big;
    type.has_big_bits = outer->has_big_bits;
    type.encoding = outer->encoding;
    type.has_chosen_order = outer->has_chosen_order;
  }
  if (const Yaml* meta = node.find("meta")) read_type_meta(*meta, type);
  for (const Field::Role role : {Field::Role::parameter, Field::Role::sequential}) {
    const Yaml* const list = node.find(role == Field::Role::parameter ? "params" : "seq");
    for (std::size_t at = 0; list != nullptr && at < list->as(Yaml::Kind::list).values.size();
         ++at) {
      const Yaml& item = list->values[at];
      const std::string id =
          item.find("id") ? identifier(*item.find("id")) : fmt::format("_unnamed{}", at);
      read_field(item, {.id = id, .place = item.place, .role = role}, type);
    }
  }
  for_each_under(node, "instances", [&](const Yaml& key, const Yaml& value) {
    const Field::Role role = value.find("value") ? Field::Role::value : Field::Role::instance;
    read_field(value, {.id = identifier(key), .place = key.place, .role = role}, type);
  });
  for_each_under(node, "enums", [&](const Yaml& key, const Yaml& value) {
    read_enum(value, description.enums.emplace_back(Enum{identifier(key), &type, key.place}));
  });
  for_each_under(node, "types", [&](const Yaml& key, const Yaml& value) {
    read_type(key, value, &type, description);
  });
}

void read_credits(const Yaml& meta, Description& description) {
  description.title = meta.text_of("title");
  description.licence = meta.text_of("license");
  const auto add = [&](const std::string& label, const Yaml* node) {
    if (node != nullptr) description.facts.push_back(label + ": " + join(texts_of(node), ", "));
  };
  add("Application", meta.find("application"));
  add("File extension", meta.find("file-extension"));
  for_each_under(meta, "xref", [&](const Yaml& key, const Yaml& value) {
    if (value.kind != Yaml::Kind::map) add(key.text(), &value);
  });
}

class DescriptionReader {
 public:
  explicit DescriptionReader(const std::vector<fs::path>& folders) : folders_(folders) {}

  const Description& read(const fs::path& path) {
    const auto [known, added] = by_path_.try_emplace(resolved(path));
    if (!added) return *known->second;
    Description& description = all.emplace_back(Description{path_text(path.filename())});
    known->second = &description;
    constexpr std::uint64_t longest = 4 << 20;
    const Yaml top = Yaml::parse(path.lexically_normal().generic_string(),
                                 as_text(normalise_text(read_file(path, longest))));
    const Yaml& meta = required(top, "meta");
    read_type(required(meta, "id"), top, nullptr, description);
    read_credits(meta, description);
    description.allows_opaque = flag_of(meta, "ks-opaque-types", false);
    const Type& root = description.root();
    for (const Description& other : all) {
      if (&other != &description && other.root().name == root.name)
        root.place.fail("{} has the id \"{}\" too", *other.root().place.file, root.name);
    }
    constexpr std::size_t most_files = 200;
    if (all.size() > most_files) root.place.fail("there are over {} imports", most_files);
    if (const Yaml* imports = meta.find("imports")) {
      for (const Yaml& name : imports->as(Yaml::Kind::list).values)
        description.imports.push_back(&read(locate(name, path.parent_path())));
    }
    return description;
  }

  std::list<Description> all;

 private:
  /// A name with a leading slash is in one of the import folders, and any other beside the file.
  fs::path locate(const Yaml& name, const fs::path& beside) const {
    const bool is_absolute = name.text().starts_with('/');
    const fs::path file = fs::path(name.text() + ".ksy").relative_path();
    for (const fs::path& folder : is_absolute ? folders_ : std::vector{beside}) {
      if (is_regular_file(folder / file)) return folder / file;
    }
    name.place.fail("cannot find {} {}", file.generic_string(),
                    is_absolute ? "in any folder that --imports names" : "beside this file");
  }

  const std::vector<fs::path>& folders_;
  std::map<fs::path, const Description*> by_path_;
};

}  // namespace

std::vector<const Syntax*> Field::expressions() const {
  std::vector<const Syntax*> all;
  for (const auto* one : {&selector, &value, &condition, &position, &stream, &size, &process,
                          &repetition, &least, &most, &test}) {
    if (*one) all.push_back(&**one);
  }
  for (const TypeUse& use : types) all.push_back(&use.call);
  return all;
}

const Field* Type::find(std::string_view id) const {
  const auto found = std::ranges::find(fields, id, &Field::id);
  return found == fields.end() ? nullptr : &*found;
}

bool Description::is_varint() const {
  return (root().name == "vlq_base128_le" || root().name == "vlq_base128_be") &&
         root().find("groups") != nullptr && root().find("value") != nullptr;
}

std::list<Description> read_descriptions(const fs::path& path,
                                         const std::vector<fs::path>& import_folders) {
  DescriptionReader reader(import_folders);
  reader.read(path);
  for (Description& description : reader.all) look_up_names(description);
  return std::move(reader.all);
}

}  // namespace tor::ksy
