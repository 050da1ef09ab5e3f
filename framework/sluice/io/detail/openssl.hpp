#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>
#include <string>

namespace sluice::io {

template <auto Free>
struct FreeWith {
  void operator()(auto* object) const noexcept { Free(object); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

/// The first cause in this thread's OpenSSL errors, which it then clears.
inline std::string take_openssl_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL gave no reason";
}

}  // namespace sluice::io
