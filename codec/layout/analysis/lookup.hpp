#pragma once

#include <string>
#include <string_view>

#include "codec/layout/analysis/tree.hpp"

/// Which field a name stands for.
namespace tor::layout {

struct NamedField {
  const Field* field = nullptr;  ///< Null if there is none.
  const Field* scope = nullptr;  ///< The record in which it was found.
  bool is_later = false;
};

/// Looks in the record of `from`, and then in those around it. Only then does it look in their
/// inline records, whose fields can also be named by their path. A Value sees later fields too, and
/// `until` sees all of its item.
NamedField look_up(const Field& from, Clause clause, Aspect aspect, std::string_view name);

/// The message for a name that look_up() did not find.
std::string why_not_found(const Field& from, Clause clause, Aspect aspect, std::string_view name);

}  // namespace tor::layout
