#pragma once

#include "harness/store/layers.hpp"
#include "harness/support/failure.hpp"

namespace tor::fuzz {

/// Low, so that a bomb is refused before it slows the search.
inline constexpr Limits fuzz_limits{.file_size = 1 << 24,
                                    .inflated = 1 << 23,
                                    .expansion = 1 << 24,
                                    .row_memory = 1 << 24,
                                    .entries = 1000};

/// A tree as an export holds it.
struct Stored {
  std::map<std::string, Bytes> parts;
  Json layers;

  explicit Stored(const Node& root)
      : layers(
            write_layers(root, {}, [&](const Node&, const std::string& path, const Pieces& pieces) {
              parts[path] = joined(pieces);
            })) {}

  Imported import(const Registry& registry, const std::string& name) const {
    return read_layers(registry, layers, name, name, {.limits = fuzz_limits},
                       [&](const std::string& path) {
                         if (!parts.contains(path)) throw Failure("no such part");
                         // Small pieces put their seams everywhere.
                         return pieces_of(parts.at(path), 1 + parts.at(path).size() % 1000);
                       });
  }
};

}  // namespace tor::fuzz
