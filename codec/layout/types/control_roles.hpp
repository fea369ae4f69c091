#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "codec/core/text_encoding.hpp"
#include "codec/pages/page_table.hpp"

namespace tor::layout {

/// The controls of an alphabet whose place or arguments follow from the text around them, by its
/// column `Role`. Each is a name without its closing brace, such as "{wrap", or is empty.
struct ControlRoles {
  std::string line_break;
  std::string page_break;
  std::string wrap;
  std::string usual_wrap;  ///< With its arguments and its brace: "{wrap 1 1}".
  std::string opener;
  std::string closer;
  std::size_t opener_arguments = 0;
  std::size_t opener_size = 0;  ///< In bytes.

  /// Takes the Role of a row whose Text is `text`, if it has one. Throws PageError.
  void add(const PageTable& table, const PageRow& row, std::string_view text, std::size_t bytes,
           std::size_t arguments);
};

/// `alphabet`, with all that the roles imply left out of the text. Throws PageError.
std::shared_ptr<const TextEncoding> with_roles(std::shared_ptr<const TextEncoding> alphabet,
                                               ControlRoles roles, const PageTable& table);

}  // namespace tor::layout
