#include <fmt/format.h>
#include <simdjson.h>

#include <set>

#include "codec/base/text.hpp"
#include "harness/support/json.hpp"
#include "harness/support/not_json.hpp"

namespace tor {

/// Reads one value out of a document's text, which ends with simdjson's padding.
class JsonReader {
  using Type = simdjson::ondemand::json_type;

 public:
  JsonReader(std::shared_ptr<const std::string> text, std::size_t start, std::size_t end)
      : text_(std::move(text)), span_(std::string_view(*text_).substr(start, end - start)) {
    if (const auto error = open(span_)) fail_scanning(error);
  }

  /// simdjson checks only what it is asked for, so this asks for everything once.
  void check() {
    const Type type = got(document_.type());
    check_value(document_, 0);
    if (type != Type::array && type != Type::object) return;
    if (document_.current_location().error() == simdjson::SUCCESS) fail(simdjson::TRAILING_CONTENT);
  }

  Json read(std::uint32_t key_offset) { return read_value(document_, key_offset); }

 private:
  static constexpr std::size_t deepest = 64;

  simdjson::error_code open(std::string_view part) {
    return parser_.iterate(part.data(), part.size(), part.size() + simdjson::SIMDJSON_PADDING)
        .get(document_);
  }

  std::uint32_t offset_of(const char* place) const {
    return static_cast<std::uint32_t>(place - text_->data());
  }

  /// The last byte that is not blank, once all has been read.
  const char* last_place() const { return &span_[span_.find_last_not_of(" \t\n")]; }

  const char* place() {
    const char* next = nullptr;
    return document_.current_location().get(next) == simdjson::SUCCESS ? next : last_place();
  }

  [[noreturn]] void fail_at(const char* at, std::string message) const {
    throw Json::Error{std::move(message), line_at(*text_, offset_of(at))};
  }

  [[noreturn]] void fail_syntax(const char* at, simdjson::error_code error) const {
    std::string_view rest = span_.substr(span_.substr(0, at - span_.data()).rfind('\n') + 1);
    const std::string_view kind = non_json_kind(take_line(rest));
    fail_at(at, kind.empty() ? fmt::format("not valid JSON: {}", simdjson::error_message(error))
                             : fmt::format("not valid JSON: found {}", kind));
  }

  [[noreturn]] void fail(simdjson::error_code error) {
    fail_syntax(error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT ? last_place() : place(), error);
  }

  /// The scan for strings gives no place. But no string spans lines, so one line fails alone.
  [[noreturn]] void fail_scanning(simdjson::error_code error) {
    for (std::string_view rest = span_; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const simdjson::error_code own = trim(line).empty() ? simdjson::SUCCESS : open(line);
      if (own != simdjson::SUCCESS) fail_syntax(&line.front(), own);
    }
    fail_syntax(std::to_address(span_.begin()), error);
  }

  template <class T>
  T got(simdjson::simdjson_result<T> result) {
    if (result.error() != simdjson::SUCCESS) fail(result.error());
    return std::move(result).value_unsafe();
  }

  /// A key, list or object costs some 100 bytes. Large real documents have one in 40 bytes of text.
  void count_held() {
    const std::size_t most = 50'000 + text_->size() / 32;
    if (++held_ <= most) return;
    fail_at(place(), fmt::format("expected at most {} keys in a text of this size", most));
  }

  template <class Value>
  void check_value(Value& value, std::size_t depth) {
    const Type type = got(value.type());
    if (type != Type::array && type != Type::object) {
      read_scalar(value, type);
      return;
    }
    if (depth == deepest) fail(simdjson::DEPTH_ERROR);
    count_held();
    if (type == Type::array) {
      const std::size_t held_outside = held_;
      for (auto next : got(value.get_array())) {
        auto item = got(next);
        check_value(item, depth + 1);
        held_ = held_outside;
      }
      return;
    }
    std::set<std::string_view> seen;
    for (auto next : got(value.get_object())) {
      auto field = got(std::move(next));
      const char* const at = field.key().raw();
      const std::string_view key = got(field.unescaped_key());
      if (!seen.insert(key).second) fail_at(at, fmt::format("\"{:.60}\" is repeated", key));
      count_held();
      check_value(field.value(), depth + 1);
    }
  }

  /// Alone in a text, the on-demand parser would take `nullx` and refuse a padded `false`.
  Json read_scalar(simdjson::ondemand::document& /*whole*/, Type /*type*/) {
    simdjson::dom::parser parser;
    const simdjson::dom::element value = got(parser.parse(span_.data(), span_.size(), false));
    if (value.is_string()) return got(value.get_string());
    if (value.is_bool()) return got(value.get_bool());
    if (value.is_int64()) return got(value.get_int64());
    return value.is_null() ? Json() : Json(got(value.get_double()));
  }

  Json read_scalar(simdjson::ondemand::value& value, Type type) {
    if (type == Type::string) return got(value.get_string());
    if (type == Type::boolean) return got(value.get_bool());
    if (type == Type::null) {
      if (!got(value.is_null())) fail(simdjson::N_ATOM_ERROR);
      return {};
    }
    std::int64_t whole = 0;
    if (value.get_int64().get(whole) == simdjson::SUCCESS) return whole;
    return got(value.get_double());
  }

  template <class Value>
  Json read_value(Value& value, std::uint32_t key_offset) {
    const std::uint32_t offset = offset_of(place());
    const Type type = got(value.type());
    Json json;
    if (type == Type::array) {
      auto list = got(value.get_array());
      std::vector<std::uint32_t> starts;
      starts.reserve(got(list.count_elements()) + 1);
      for (auto item : list) starts.push_back(offset_of(&got(item).raw_json_token().front()));
      const bool is_whole = std::is_same_v<Value, simdjson::ondemand::document>;
      starts.push_back(offset_of(is_whole ? last_place() + 1 : place()));
      json.value_ = std::make_shared<const std::vector<std::uint32_t>>(std::move(starts));
    } else if (type == Type::object) {
      auto object = got(value.get_object());
      Json::Object fields;
      fields.reserve(got(object.count_fields()));
      for (auto next : object) {
        auto field = got(std::move(next));
        const std::uint32_t own_key = offset_of(field.key().raw());
        const std::string_view key = got(field.unescaped_key());
        fields.emplace_back(key, read_value(field.value(), own_key));
      }
      json.value_ = std::make_shared<const Json::Object>(std::move(fields));
    } else {
      json = read_scalar(value, type);
    }
    json.text_ = text_;
    json.offset_ = offset;
    json.key_offset_ = key_offset;
    return json;
  }

  std::shared_ptr<const std::string> text_;
  std::string_view span_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  std::size_t held_ = 0;  ///< The keys, lists and objects that are in memory while this value is.
};

Json Json::parse(std::string_view text) {
  const auto padded = std::make_shared<std::string>();
  {
    const Bytes plain = normalise_text(Bytes(as_bytes(text)));
    padded->reserve(plain.size() + simdjson::SIMDJSON_PADDING);
    padded->append(as_text(plain)).append(simdjson::SIMDJSON_PADDING, ' ');
  }
  const std::size_t size = padded->size() - simdjson::SIMDJSON_PADDING;
  JsonReader(padded, 0, size).check();
  return JsonReader(padded, 0, size).read(0);
}

Json Json::parse_item(std::size_t index) const {
  const std::vector<std::uint32_t>& starts = *std::get<ItemStarts>(value_);
  const std::size_t separator = text_->find_last_not_of(" \t\n", starts[index + 1] - 1);
  return JsonReader(text_, starts[index], separator).read(key_offset_);
}

}  // namespace tor
