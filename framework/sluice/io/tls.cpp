#include <sluice/io/tls.hpp>

#include <sluice/io/detail/tls_files.hpp>
#include <sluice/io/openssl_lifetime.hpp>
#include <sluice/io/tls_session.hpp>

#include <openssl/x509v3.h>

#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

namespace sluice::io {

// In the unnamed namespace, this crashes GCC 16 where State points to a function that takes it.
struct TlsFiles {
  bool operator==(const TlsFiles&) const = default;

  PemFile certificate;
  PemFile key;
  PemFile authorities;
};

namespace {

/// In ALPN's form, and in order of preference.
constexpr unsigned char both_protocols[] = "\x02h2\x08http/1.1";
constexpr unsigned both_protocols_size = sizeof both_protocols - 1;
constexpr unsigned http2_entry_size = 3;

using NativeContext = Owned<SSL_CTX, SSL_CTX_free>;

void require_openssl(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot set TLS up: " + take_openssl_error());
}

int choose_protocol(SSL* /*ssl*/, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void* /*data*/) {
  const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size, both_protocols,
                                            both_protocols_size, offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

/// Each ticket earns the next, so without this a client could outlast its certificate for ever.
SSL_TICKET_RETURN judge_ticket(SSL* /*ssl*/, SSL_SESSION* session, const unsigned char* /*key_name*/,
                               std::size_t /*key_name_size*/, SSL_TICKET_STATUS status, void* /*data*/) {
  if (status != SSL_TICKET_SUCCESS && status != SSL_TICKET_SUCCESS_RENEW) return SSL_TICKET_RETURN_IGNORE_RENEW;
  const X509* shown = SSL_SESSION_get0_peer(session);
  if (shown == nullptr || X509_cmp_current_time(X509_get0_notAfter(shown)) <= 0) return SSL_TICKET_RETURN_IGNORE_RENEW;
  return status == SSL_TICKET_SUCCESS ? SSL_TICKET_RETURN_USE : SSL_TICKET_RETURN_USE_RENEW;
}

// X509_STORE_set_default_paths adds a third source, which lists the whole folder in every handshake that has an
// intermediate certificate.
X509_STORE* system_authorities() {
  static X509_STORE* const store = [] {
    Owned<X509_STORE, X509_STORE_free> made(X509_STORE_new());
    require_openssl(made != nullptr);
    X509_LOOKUP* bundle = X509_STORE_add_lookup(made.get(), X509_LOOKUP_file());
    X509_LOOKUP* folder = X509_STORE_add_lookup(made.get(), X509_LOOKUP_hash_dir());
    require_openssl(bundle != nullptr && folder != nullptr);
    // A system may have only one of the two.
    X509_LOOKUP_load_file(bundle, nullptr, X509_FILETYPE_DEFAULT);
    X509_LOOKUP_add_dir(folder, nullptr, X509_FILETYPE_DEFAULT);
    ERR_clear_error();
    return made.release();
  }();
  return store;
}

NativeContext make_native_context(const SSL_METHOD* method, const TlsFiles& files) {
  keep_openssl_to_the_end();
  NativeContext context(SSL_CTX_new(method));
  require_openssl(context != nullptr);
  // The system's configuration may already ask for more.
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION) {
    require_openssl(SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1);
  }
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  if (!files.certificate.path.empty()) use_identity(context.get(), files.certificate, files.key);
  return context;
}

NativeContext make_server_context(const TlsFiles& files) {
  NativeContext context = make_native_context(TLS_server_method(), files);
  // HTTP/2 forbids TLS 1.2's other ciphers. AES-128 is the fastest, except on clients that ask for ChaCha20 first.
  require_openssl(SSL_CTX_set_cipher_list(context.get(), "ECDHE+AES128+AESGCM:ECDHE+AESGCM:ECDHE+CHACHA20") == 1);
  require_openssl(SSL_CTX_set_ciphersuites(context.get(),
                                           "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:"
                                           "TLS_CHACHA20_POLY1305_SHA256") == 1);
  SSL_CTX_set_options(context.get(), SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
  SSL_CTX_set_num_tickets(context.get(), 1);
  SSL_CTX_set_alpn_select_cb(context.get(), choose_protocol, nullptr);
  if (!files.authorities.path.empty()) {
    trust_authorities(context.get(), files.authorities, true);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    // Without a name, OpenSSL fails the handshake of a client that comes back with a ticket.
    constexpr unsigned char name[] = "sluice";
    require_openssl(SSL_CTX_set_session_id_context(context.get(), name, sizeof name) == 1);
    require_openssl(SSL_CTX_set_session_ticket_cb(context.get(), nullptr, judge_ticket, nullptr) == 1);
  }
  return context;
}

NativeContext make_client_context(const TlsFiles& files) {
  NativeContext context = make_native_context(TLS_client_method(), files);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (files.authorities.path.empty()) {
    SSL_CTX_set1_cert_store(context.get(), system_authorities());
  } else {
    trust_authorities(context.get(), files.authorities, false);
  }
  return context;
}

}  // namespace

struct TlsContext::State {
  State(NativeContext (*maker)(const TlsFiles&), const std::string& certificate, const std::string& key,
        const std::string& authorities)
      : make(maker), paths{{certificate}, {key.empty() ? certificate : key}, {authorities}} {}

  Owned<SSL, SSL_free> new_connection() {
    const std::lock_guard lock(switching);
    Owned<SSL, SSL_free> ssl(SSL_new(native.get()));
    require_openssl(ssl != nullptr);
    return ssl;
  }

  NativeContext (*const make)(const TlsFiles&);
  const TlsFiles paths;
  std::mutex reloading;
  std::optional<TlsFiles> last_read;
  std::mutex switching;
  /// Each connection keeps its own count on the one that it began with.
  NativeContext native;
};

TlsContext::TlsContext(std::shared_ptr<State> state) : state_(std::move(state)) { reload(); }

TlsContext TlsContext::for_server(const TlsSettings& settings) {
  if (settings.certificate.empty()) throw std::runtime_error("a TLS server needs a certificate");
  return TlsContext(
      std::make_shared<State>(make_server_context, settings.certificate, settings.key, settings.client_ca));
}

TlsContext TlsContext::for_client(const TlsClientSettings& settings) {
  if (settings.certificate.empty() && !settings.key.empty()) {
    throw std::runtime_error("TLS cannot use " + settings.key + " without its certificate");
  }
  return TlsContext(std::make_shared<State>(make_client_context, settings.certificate, settings.key, settings.ca));
}

bool TlsContext::reload() const {
  State& state = *state_;
  const std::lock_guard one_at_a_time(state.reloading);
  const TlsFiles files{PemFile::read(state.paths.certificate.path), PemFile::read(state.paths.key.path),
                       PemFile::read(state.paths.authorities.path)};
  if (std::exchange(state.last_read, files) == files) return false;
  NativeContext fresh = state.make(files);
  const std::lock_guard lock(state.switching);
  state.native.swap(fresh);
  return true;
}

std::unique_ptr<TlsSession> TlsContext::server_session() const {
  auto ssl = state_->new_connection();
  SSL_set_accept_state(ssl.get());
  return std::make_unique<TlsSession>(ssl.release());
}

std::unique_ptr<TlsSession> TlsContext::client_session(const std::string& host, bool offer_http2) const {
  auto ssl = state_->new_connection();
  SSL_set_connect_state(ssl.get());
  // An address is checked against the certificate's addresses, and is never sent as a server name.
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl.get()), host.c_str()) != 1) {
    const std::string name = host.ends_with('.') ? host.substr(0, host.size() - 1) : host;
    // OpenSSL would check nothing for an empty name, and take any subdomain for one that starts with a dot.
    if (name.empty() || name.starts_with('.')) throw std::runtime_error("TLS needs a host name to check");
    SSL_set_hostflags(ssl.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    require_openssl(SSL_set1_host(ssl.get(), name.c_str()) == 1 &&
                    SSL_set_tlsext_host_name(ssl.get(), name.c_str()) == 1);
  }
  const unsigned skipped = offer_http2 ? 0 : http2_entry_size;
  require_openssl(SSL_set_alpn_protos(ssl.get(), both_protocols + skipped, both_protocols_size - skipped) == 0);
  return std::make_unique<TlsSession>(ssl.release());
}

}  // namespace sluice::io
