#pragma once

#include <string>

#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

/// The records and arrays that the reader is inside, from which a refusal gets a path such as
/// `lumps[3].name`. The steps lie on the stack, so a path costs nothing until it is asked for.
class FieldPath {
 public:
  /// Is part of the path for as long as it lives.
  class Step {
   public:
    Step(FieldPath& path, const Field& entered) : field(entered), outer(path.last_), path_(path) {
      path.last_ = this;
    }
    ~Step() { path_.last_ = outer; }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

    const Field& field;
    const Step* const outer;
    std::size_t item = none;  ///< In an array.

   private:
    FieldPath& path_;
  };

  /// Null in the root.
  const Step* last() const { return last_; }

  /// The path to a field that is being read.
  std::string to(const Field& field) const { return build(field, none, false); }

  /// The path to a parallel array, or to one of its numbers, while its main array is being read.
  std::string to_parallel(const Field& numbers, std::size_t item = none) const {
    return build(numbers, item, true);
  }

 private:
  std::string build(const Field& field, std::size_t item, bool is_parallel) const;

  const Step* last_ = nullptr;
};

}  // namespace tor::layout
