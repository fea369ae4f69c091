#include "harness/support/json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <cmath>
#include <set>

#include "codec/base/text.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/files.hpp"

namespace tor {

struct JsonReader {
  static Json read(simdjson::dom::element element, std::string_view key) {
    Json json = read_value(element, key);
    json.key_ = key;
    return json;
  }

  static Json read_value(simdjson::dom::element element, std::string_view key) {
    if (element.is_array()) {
      Json::Array items;
      for (const simdjson::dom::element item : simdjson::dom::array(element)) {
        items.push_back(read(item, key));
      }
      return items;
    }
    if (element.is_object()) {
      Json::Object fields;
      std::set<std::string_view> seen;
      for (const auto [name, value] : simdjson::dom::object(element)) {
        if (!seen.insert(name).second) throw Json::Error{fmt::format("\"{}\" is repeated", name)};
        fields.emplace_back(name, read(value, name));
      }
      return fields;
    }
    if (element.is_string()) return std::string_view(element);
    if (element.is_bool()) return bool(element);
    if (element.is_int64()) return std::int64_t(element);
    return element.is_null() ? Json() : Json(double(element));
  }
};

Json Json::parse(std::string_view text) {
  constexpr std::size_t deepest = 64;
  const simdjson::padded_string padded(as_text(normalise_text(Bytes(as_bytes(text)))));
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(padded.size(), deepest);
  if (error == simdjson::SUCCESS) error = parser.parse(padded).get(root);
  if (error != simdjson::SUCCESS) {
    throw Error{fmt::format("not valid JSON: {}", simdjson::error_message(error))};
  }
  return JsonReader::read(root, "");
}

Json Json::exact_text(std::string_view bytes) {
  return is_utf8(bytes) ? Json(bytes) : Json(Object{{"hex", to_hex(as_bytes(bytes))}});
}

std::string Json::exact_text() const {
  if (!is_object()) return string();
  const std::optional<Bytes> bytes = from_hex((*this)["hex"].string());
  if (!bytes) throw Error{fmt::format("\"{}\": expected hex digits", key_)};
  return std::string(as_text(*bytes));
}

std::string Json::plain_path() const {
  std::string path = exact_text();
  if (is_plain_relative(path)) return path;
  throw Error{fmt::format("the path \"{}\" could lead outside its folder", path)};
}

std::string Json::dump(int expanded_levels) const {
  std::string out;
  dump_to(out, expanded_levels, 0);
  return out;
}

void Json::dump_to(std::string& out, int expanded_levels, int depth) const {
  const bool expanded = depth < expanded_levels;
  const auto list = [&](char open, const auto& items, char close, const auto& dump_item) {
    out += open;
    for (const auto& item : items) {
      if (&item != items.data()) out += ',';
      if (expanded) out.append("\n").append(2 * (depth + 1), ' ');
      dump_item(item);
    }
    if (expanded && !items.empty()) out.append("\n").append(2 * depth, ' ');
    out += close;
  };
  if (is_array()) {
    list('[', array(), ']',
         [&](const Json& item) { item.dump_to(out, expanded_levels, depth + 1); });
  } else if (is_object()) {
    list('{', object(), '}', [&](const auto& field) {
      append_json_string(out, field.first);
      out += expanded ? ": " : ":";
      field.second.dump_to(out, expanded_levels, depth + 1);
    });
  } else if (const auto* text = std::get_if<std::string>(&value_)) {
    append_json_string(out, *text);
  } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
    out += std::to_string(*whole);
  } else if (const auto* truth = std::get_if<bool>(&value_)) {
    out += *truth ? "true" : "false";
  } else {
    out += is_null() || !std::isfinite(real()) ? "null" : fmt::format("{}", real());
  }
}

Json& Json::set(std::string_view key, Json value) {
  if (is_null()) value_ = Object();
  auto& fields = std::get<Object>(value_);
  const auto found = std::ranges::find(fields, key, &Object::value_type::first);
  if (found == fields.end()) {
    fields.emplace_back(key, std::move(value));
  } else {
    found->second = std::move(value);
  }
  return *this;
}

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  const auto found = std::ranges::find(object(), key, &Object::value_type::first);
  return found == object().end() ? nullptr : &found->second;
}

const Json& Json::operator[](std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) throw Error{fmt::format("\"{}\" is missing", key)};
  return *value;
}

template <class T>
const T& Json::as(std::string_view expected) const {
  if (const T* value = std::get_if<T>(&value_)) return *value;
  throw Error{fmt::format("\"{}\": expected {}, found {:.60}", key_, expected, dump())};
}

bool Json::boolean() const {
  return as<bool>("true or false");
}

std::int64_t Json::integer() const {
  return as<std::int64_t>("a whole number");
}

std::uint64_t Json::count() const {
  if (integer() < 0) throw Error{fmt::format("\"{}\": expected 0 or more, found {}", key_, dump())};
  return integer();
}

double Json::real() const {
  const auto* whole = std::get_if<std::int64_t>(&value_);
  return whole != nullptr ? static_cast<double>(*whole) : as<double>("a number");
}

const std::string& Json::string() const {
  return as<std::string>("a string");
}

const Json::Array& Json::array() const {
  return as<Array>("a list");
}

const Json::Object& Json::object() const {
  return as<Object>("an object");
}

void Json::require_version(std::int64_t newest) const {
  const std::int64_t version = (*this)["format_version"].integer();
  if (version < 1 || version > newest) {
    throw Error{
        fmt::format("it has format version {}, and this program reads up to version {}; "
                    "use a newer tor",
                    version, newest)};
  }
}

}  // namespace tor
