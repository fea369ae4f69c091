#include "harness/support/hash.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <array>

#include "harness/support/failure.hpp"
#include "harness/support/parallel.hpp"

namespace tor {
namespace {

void check_openssl(int result) {
  if (result != 1) throw Failure("OpenSSL could not compute a hash");
}

}  // namespace

Hasher::Hasher(std::string_view algorithm) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // The machine's settings could name modules, which a static program cannot load.
  static const int started = OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  check_openssl(started);
  if (!context_) throw std::bad_alloc();
  check_openssl(
      EVP_DigestInit_ex(context_.get(), algorithm == "md5" ? EVP_md5() : EVP_sha256(), nullptr));
}

void Hasher::add(ByteSpan bytes) {
  check_openssl(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
}

std::string Hasher::finish() {
  std::array<std::uint8_t, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  check_openssl(EVP_DigestFinal_ex(context_.get(), hash.data(), &size));
  return to_hex(ByteSpan(hash).first(size));
}

std::string digest_pieces(std::string_view algorithm, const Pieces& pieces) {
  Hasher hasher(algorithm);
  for (ByteSpan piece = pieces(); !piece.empty(); piece = pieces()) hasher.add(piece);
  return hasher.finish();
}

std::string digest(std::string_view algorithm, ByteSpan bytes) {
  Hasher hasher(algorithm);
  constexpr std::size_t step = 32 << 20;
  for (std::size_t done = 0; done < bytes.size(); done += step) {
    if (done > 0) show_progress("hashing", done, bytes.size());
    hasher.add(bytes.subspan(done, std::min(step, bytes.size() - done)));
  }
  return hasher.finish();
}

std::string to_base64(ByteSpan bytes) {
  // OpenSSL adds a NUL, for which a string always has room.
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                  static_cast<int>(bytes.size()));
  return text;
}

}  // namespace tor
