#pragma once

namespace sluice::io {

/// Keeps OpenSSL from tearing itself down at exit, when threads that end with the process may still be using it.
/// Call it before the first use, a library's included.
void keep_openssl_to_the_end() noexcept;

}  // namespace sluice::io
