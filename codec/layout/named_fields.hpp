#pragma once

#include <cstddef>
#include <string_view>

#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor {

/// What a codec takes for granted of a row. A page that says otherwise does not load.
struct Assumed {
  std::string_view type;    ///< If empty, the page chooses.
  std::string_view size;    ///< The words of a Size that varies.
  std::string_view offset;  ///< The words of an Offset that is neither a number nor `next`.
  std::string_view bytes;   ///< Those of a constant. If empty, the page chooses.
  bool usually = false;     ///< The codec keeps a departure from the constant.
  bool any_order = false;   ///< The page still chooses the byte order of `type`.
};

/// The fields of a record that a codec walks itself, such as a header. Derive an aggregate with a
/// member for each row, in order, and make it with named_fields(). All throw PageError.
class NamedFields {
 public:
  explicit NamedFields(const PageTable& table) : table_(&table) {}

  /// Up to the first row that varies.
  std::size_t size() const { return size_; }

  void require_no_more_rows() const;

 protected:
  /// With no Value. Where the page chooses, an unsigned number of up to `most_bits`.
  RecordField field(std::string_view name, const Assumed& assumed = {},
                    std::size_t most_bits = 32) {
    return take(name, assumed, {.most_bits = most_bits});
  }

  /// As many such numbers as the field `count` says. Its size is that of one.
  RecordField array(std::string_view name, const RecordField& count) {
    return take(name, {}, {.count = count.name});
  }

  /// With a constant Value. Where the page chooses, `raw` bytes.
  RecordField constant(std::string_view name, const Assumed& assumed = {}) {
    return take(name, assumed, {.is_constant = true});
  }

 private:
  struct Form {
    std::size_t most_bits = 32;
    std::string_view count;
    bool is_constant = false;
  };

  RecordField take(std::string_view name, Assumed assumed, const Form& form);

  const PageTable* table_;
  std::size_t rows_ = 0;
  std::size_t size_ = 0;
  bool varies_ = false;
};

template <class Fields>
Fields named_fields(const Spec& spec, std::string_view page, std::string_view heading) {
  Fields fields{NamedFields(spec.table(page, "record", heading))};
  fields.require_no_more_rows();
  return fields;
}

}  // namespace tor
