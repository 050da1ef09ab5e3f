#include <sluice/io/detail/tls_files.hpp>

#include <openssl/pem.h>

#include <fstream>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace sluice::io {
namespace {

using Certificate = Owned<X509, X509_free>;

[[noreturn]] void refuse_pem(const PemFile& file, const std::string& why) {
  ERR_clear_error();
  throw std::runtime_error("TLS cannot use " + file.path + ": " + why);
}

Owned<BIO, BIO_free> open_pem(const PemFile& file) {
  if (!file.failure.empty()) refuse_pem(file, file.failure);
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(file.text.data(), static_cast<int>(file.text.size())));
}

/// Without this, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

std::vector<Certificate> read_certificates(const PemFile& file) {
  const auto input = open_pem(file);
  std::vector<Certificate> certificates;
  ERR_clear_error();
  while (X509* next = PEM_read_bio_X509_AUX(input.get(), nullptr, no_passphrase, nullptr)) {
    certificates.emplace_back(next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    refuse_pem(file, "a certificate in it is damaged or cut short");
  }
  ERR_clear_error();
  if (certificates.empty()) refuse_pem(file, "it has no certificate in PEM form");
  return certificates;
}

}  // namespace

PemFile PemFile::read(const std::string& path) {
  PemFile file{.path = path};
  if (path.empty()) return file;
  std::ifstream input(path, std::ios::binary);
  if (input) std::getline(input, file.text, '\0');
  if (!input.is_open() || input.bad()) file.failure = std::generic_category().message(errno);
  return file;
}

void use_identity(SSL_CTX* context, const PemFile& certificate, const PemFile& key) {
  const std::vector<Certificate> chain = read_certificates(certificate);
  for (const Certificate& link : chain) {
    const long added = link == chain.front() ? SSL_CTX_use_certificate(context, link.get())
                                             : SSL_CTX_add1_chain_cert(context, link.get());
    if (added != 1) refuse_pem(certificate, take_openssl_error());
  }
  const Owned<EVP_PKEY, EVP_PKEY_free> secret(
      PEM_read_bio_PrivateKey(open_pem(key).get(), nullptr, no_passphrase, nullptr));
  if (!secret) refuse_pem(key, "it has no private key in PEM form, or one that needs a passphrase");
  if (X509_check_private_key(chain.front().get(), secret.get()) != 1) {
    refuse_pem(key, "it is not the key of the first certificate in " + certificate.path);
  }
  if (SSL_CTX_use_PrivateKey(context, secret.get()) != 1) refuse_pem(key, take_openssl_error());
}

void trust_authorities(SSL_CTX* context, const PemFile& authorities, bool announce) {
  for (const Certificate& authority : read_certificates(authorities)) {
    if (X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get()) != 1 ||
        (announce && SSL_CTX_add_client_CA(context, authority.get()) != 1)) {
      refuse_pem(authorities, take_openssl_error());
    }
  }
  // What is named is trusted, be it a root or an intermediate authority.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
}

}  // namespace sluice::io
