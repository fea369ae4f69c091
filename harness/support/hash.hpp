#pragma once

#include <memory>

#include "harness/support/pieces.hpp"

struct evp_md_ctx_st;

namespace tor {

/// A running "sha256" or "md5", through OpenSSL.
class Hasher {
 public:
  explicit Hasher(std::string_view algorithm = "sha256");
  void add(ByteSpan bytes);

  /// Lower-case hex. Ends the hash.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string digest(std::string_view algorithm, ByteSpan bytes);
std::string digest_pieces(std::string_view algorithm, const Pieces& pieces);

std::string to_base64(ByteSpan bytes);

inline std::string sha256(ByteSpan bytes) {
  return digest("sha256", bytes);
}

inline std::string sha256(std::string_view text) {
  return sha256(as_bytes(text));
}

}  // namespace tor
