#pragma once

#include <sluice/io/detail/openssl.hpp>

namespace sluice::io {

/// A PEM file as it was when it was read, so that what is compared is what is used.
struct PemFile {
  /// An empty path gives an empty file.
  static PemFile read(const std::string& path);

  bool operator==(const PemFile&) const = default;

  std::string path;
  std::string text;
  /// Why it could not be read, if it could not.
  std::string failure;
};

// Each throws std::runtime_error naming the file.

void use_identity(SSL_CTX* context, const PemFile& certificate, const PemFile& key);
/// Also names them to the peer, if `announce` is set, so that it can choose its certificate.
void trust_authorities(SSL_CTX* context, const PemFile& authorities, bool announce);

}  // namespace sluice::io
