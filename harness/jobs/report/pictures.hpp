#pragma once

#include "harness/jobs/report/claims.hpp"

namespace tor::report {

/// Neighbouring cells of a byte map that belong to one field.
struct Stretch {
  std::size_t cells = 0;
  std::size_t offset = 0;  ///< Of the field.
  std::size_t size = 0;    ///< Zero for bytes that the layer does not own.
  std::string field;
  std::size_t grade = 0;
  Use use = Use::typed;
  std::string content;  ///< Its claim and value, if content was asked for.
};

/// What the HTML shows of one layer of one entry.
struct Picture {
  static constexpr std::size_t columns = 64;
  static constexpr std::size_t most_cells = 12 * columns;

  std::string entry;
  std::size_t size = 0;
  std::size_t bytes_per_cell = 1;
  std::vector<Stretch> stretches;
  std::vector<std::string> view;  ///< From Format::view(), if content was asked for.
};

/// The pictures of each format's first entries, whatever order the files are added in.
class Pictures {
 public:
  static constexpr std::size_t most_per_format = 48;

  struct OfFormat {
    std::size_t total = 0;
    std::map<std::pair<std::size_t, std::size_t>, Picture> first;  ///< By file, then by entry.
  };

  /// The entries of one file must be added in order. The node must have its ranges.
  void add(const ClaimIndex& index, std::size_t position, const std::string& file,
           const Surroundings& around, bool with_content);
  void add(Pictures other);

  const std::map<std::string_view, OfFormat>& by_format() const { return formats_; }

 private:
  std::map<std::string_view, OfFormat> formats_;
};

}  // namespace tor::report
