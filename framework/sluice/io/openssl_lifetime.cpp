#include <sluice/io/openssl_lifetime.hpp>

#include <openssl/crypto.h>

namespace sluice::io {

void keep_openssl_to_the_end() noexcept { OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr); }

}  // namespace sluice::io
