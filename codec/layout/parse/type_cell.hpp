#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codec/layout/model/model.hpp"

namespace tor::layout {

/// The tables that a Type cell can name. Each look-up throws CellError if the heading has no table
/// of that kind.
class Headings {
 public:
  virtual ~Headings() = default;

  /// With their page in front if it is another.
  virtual std::vector<std::string> list() = 0;

  /// The longest of those that `text` starts with, as whole words. Empty if there is none.
  virtual std::string_view at_start_of(std::string_view text) = 0;
  virtual const model::Record& record(const std::string& heading) = 0;
  virtual const model::CaseTable& cases(const std::string& heading) = 0;
  virtual const model::NameTable& names(const std::string& heading) = 0;

  /// An encoding by its name, or an alphabet by its heading. Null for UTF-8. With no name, that of
  /// the table that is being parsed.
  virtual std::shared_ptr<const TextEncoding> charset(std::string_view name) = 0;
  virtual void require_format(const std::string& name) = 0;
};

struct TypeCell {
  model::Type type;
  ExprPtr condition;  ///< After `if`.
};

/// With no `headings` it can name no table. Throws CellError.
TypeCell parse_type(std::string_view cell, const model::Defaults& defaults, Headings* headings);

inline TypeCell parse_type(std::string_view cell, bool big_endian) {
  return parse_type(cell, {big_endian}, nullptr);
}

}  // namespace tor::layout
