#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tor {

/// A JSON document: a manifest, a golden record, a report, a command's result. Objects keep their
/// keys in order. A parsed list stays text until an item is asked for, which holds a document to
/// ten times its size in memory. Rows have a faster path of their own.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  /// Text that is not JSON, or a value that is not what its reader needs.
  struct Error {
    std::string message;
    std::size_t line = 0;  ///< 0 if the value was not parsed from a text.

    /// "file:line"
    std::string place_in(std::string_view file) const;

    /// "file:line: message"
    std::string in(std::string_view file) const;
  };

  /// JSON text that dump() copies as it is, for a value too large to build. Nothing can read it.
  struct Verbatim {
    std::string text;

    bool operator==(const Verbatim&) const = default;
  };

  class Items;

  Json() = default;
  Json(bool value) : value_(value) {}
  template <std::integral Number>
  Json(Number value) : value_(static_cast<std::int64_t>(value)) {}
  Json(double value) : value_(value) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(Verbatim value) : value_(std::move(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  Json(const std::vector<std::string>& values) : value_(Array(values.begin(), values.end())) {}

  /// Takes the forms that editors save. A repeated key is an error.
  static Json parse(std::string_view text);

  /// A file name, exactly: a string if it is UTF-8, and otherwise {"hex": ...}.
  static Json exact_text(std::string_view bytes);

  /// Containers nested deeper than `expanded_levels` stay on one line. No final newline.
  std::string dump(int expanded_levels = 0) const;

  /// Sets a key of an object.
  Json& set(std::string_view key, Json value);

  /// Null if this is not an object, or lacks the key.
  const Json* find(std::string_view key) const;
  bool is_null() const { return value_.index() == 0; }
  bool is_object() const {
    return std::holds_alternative<Object>(value_) || std::holds_alternative<SharedObject>(value_);
  }
  bool is_string() const { return std::holds_alternative<std::string>(value_); }
  bool is_array() const {
    return std::holds_alternative<Array>(value_) || std::holds_alternative<ItemStarts>(value_);
  }

  // These throw Error, naming the key, if the value is absent or of another type.
  const Json& operator[](std::string_view key) const;
  bool boolean() const;
  std::int64_t integer() const;
  std::uint64_t count() const;  ///< An integer that is not negative.
  double real() const;
  const std::string& string() const;
  std::string exact_text() const;
  std::string plain_path() const;  ///< Exact text that cannot lead out of a folder.
  Items array() const;
  const Object& object() const;

  /// Checks the "format_version" of a stored document against the newest that this program knows.
  void require_version(std::int64_t newest) const;

  /// Throws Error with this value's line.
  [[noreturn]] void fail(std::string message) const;

  bool operator==(const Json& other) const;

 private:
  /// A parsed list: the offset in `text_` of each item, and then of the list's end.
  using ItemStarts = std::shared_ptr<const std::vector<std::uint32_t>>;

  /// A parsed object, so that a copy of part of a document costs nothing.
  using SharedObject = std::shared_ptr<const Object>;

  template <class T>
  const T& as(std::string_view expected) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;
  Json parse_item(std::size_t index) const;
  void dump_to(std::string& out, int expanded_levels, int depth, std::size_t enough) const;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object, ItemStarts,
               SharedObject, Verbatim>
      value_;
  std::shared_ptr<const std::string> text_;  ///< The whole document, if this was parsed.
  std::uint32_t offset_ = 0;
  std::uint32_t key_offset_ = 0;  ///< Just after the opening quote of the nearest key; 0 if none.

  friend class JsonReader;
};

/// The items of a list, which must outlive this. Each is given by value, so keep no pointer into
/// it.
class Json::Items {
 public:
  struct Iterator {
    using value_type = Json;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;

    Json operator*() const { return Items(*list)[index]; }
    Iterator& operator++() { return *this = {list, index + 1}; }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;

    const Json* list = nullptr;
    std::size_t index = 0;
  };

  explicit Items(const Json& list) : list_(&list) {}

  std::size_t size() const;
  bool empty() const { return size() == 0; }
  Json operator[](std::size_t index) const;  ///< Throws Error if there is no such item.
  Json front() const { return (*this)[0]; }
  Json back() const { return (*this)[size() - 1]; }
  Iterator begin() const { return {list_, 0}; }
  Iterator end() const { return {list_, size()}; }

 private:
  const Json* list_;
};

}  // namespace tor
