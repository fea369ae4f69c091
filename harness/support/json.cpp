#include "harness/support/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include "codec/base/text.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/files.hpp"

namespace tor {

std::string Json::Error::place_in(std::string_view file) const {
  return line == 0 ? std::string(file) : fmt::format("{}:{}", file, line);
}

std::string Json::Error::in(std::string_view file) const {
  return place_in(file) + ": " + message;
}

std::size_t Json::Items::size() const {
  const auto* built = std::get_if<Array>(&list_->value_);
  return built != nullptr ? built->size() : std::get<ItemStarts>(list_->value_)->size() - 1;
}

Json Json::Items::operator[](std::size_t index) const {
  if (index >= size()) list_->fail_expecting("a longer list");
  const auto* built = std::get_if<Array>(&list_->value_);
  return built != nullptr ? (*built)[index] : list_->parse_item(index);
}

Json Json::exact_text(std::string_view bytes) {
  return is_utf8(bytes) ? Json(bytes) : Json(Object{{"hex", to_hex(as_bytes(bytes))}});
}

std::string Json::exact_text() const {
  if (!is_object()) return string();
  const std::optional<Bytes> bytes = from_hex((*this)["hex"].string());
  if (!bytes) fail_expecting("hex digits");
  return std::string(as_text(*bytes));
}

std::string Json::plain_path() const {
  std::string path = exact_text();
  if (is_plain_relative(path)) return path;
  fail(fmt::format("the path \"{}\" could lead outside its folder", path));
}

std::string Json::dump(int expanded_levels) const {
  std::string out;
  dump_to(out, expanded_levels, 0, out.max_size());
  return out;
}

void Json::dump_to(std::string& out, int expanded_levels, int depth, std::size_t enough) const {
  const bool expanded = depth < expanded_levels;
  const auto list = [&](char open, const auto& items, char close, const auto& dump_item) {
    out += open;
    const std::size_t start = out.size();
    for (const auto& item : items) {
      if (out.size() > enough) return;
      if (out.size() > start) out += ',';
      if (expanded) out.append("\n").append(2 * (depth + 1), ' ');
      dump_item(item);
    }
    if (expanded && !items.empty()) out.append("\n").append(2 * depth, ' ');
    out += close;
  };
  const auto dump_value = [&](const Json& value) {
    value.dump_to(out, expanded_levels, depth + 1, enough);
  };
  if (const auto* built = std::get_if<Array>(&value_)) {
    list('[', *built, ']', dump_value);
  } else if (is_array()) {
    list('[', array(), ']', dump_value);
  } else if (is_object()) {
    list('{', object(), '}', [&](const auto& field) {
      append_json_string(out, field.first);
      out += expanded ? ": " : ":";
      dump_value(field.second);
    });
  } else if (const auto* text = std::get_if<std::string>(&value_)) {
    append_json_string(out, *text);
  } else if (const auto* verbatim = std::get_if<Verbatim>(&value_)) {
    out += verbatim->text;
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
  if (std::holds_alternative<SharedObject>(value_)) value_ = Object(object());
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
  if (value == nullptr) fail(fmt::format("\"{}\" is missing", key));
  return *value;
}

template <class T>
const T& Json::as(std::string_view expected) const {
  if (const T* value = std::get_if<T>(&value_)) return *value;
  fail_expecting(expected);
}

void Json::fail_expecting(std::string_view expected) const {
  constexpr std::size_t longest = 60;
  std::string found;
  dump_to(found, 0, 0, longest);
  std::string key;
  if (key_offset_ != 0) {
    key = '"' + text_->substr(key_offset_, text_->find('"', key_offset_) - key_offset_) + "\": ";
  }
  fail(fmt::format("{}expected {}, found {:.{}}", key, expected, found, longest));
}

void Json::fail(std::string message) const {
  throw Error{std::move(message), text_ ? line_at(*text_, offset_) : 0};
}

bool Json::operator==(const Json& other) const {
  if (is_object() && other.is_object()) return object() == other.object();
  if (!is_array() || !other.is_array()) return value_ == other.value_;
  return array().size() == other.array().size() && std::ranges::equal(array(), other.array());
}

bool Json::boolean() const {
  return as<bool>("true or false");
}

std::int64_t Json::integer() const {
  return as<std::int64_t>("a whole number");
}

std::uint64_t Json::count() const {
  if (integer() < 0) fail_expecting("0 or more");
  return integer();
}

double Json::real() const {
  const auto* whole = std::get_if<std::int64_t>(&value_);
  return whole != nullptr ? static_cast<double>(*whole) : as<double>("a number");
}

const std::string& Json::string() const {
  return as<std::string>("a string");
}

Json::Items Json::array() const {
  if (!is_array()) fail_expecting("a list");
  return Items(*this);
}

const Json::Object& Json::object() const {
  const auto* parsed = std::get_if<SharedObject>(&value_);
  return parsed != nullptr ? **parsed : as<Object>("an object");
}

void Json::require_version(std::int64_t newest) const {
  const std::int64_t version = (*this)["format_version"].integer();
  if (version < 1 || version > newest) {
    (*this)["format_version"].fail(
        fmt::format("it has format version {}, and this program reads up to version {}; "
                    "use a newer tor",
                    version, newest));
  }
}

}  // namespace tor
