#pragma once

#include <sluice/reactive/duration.hpp>

#include <memory>
#include <string>

namespace sluice {

/// A server's TLS. Each name is that of a PEM file.
struct TlsSettings {
  /// The server's certificate, then any intermediate ones. Without one, the server speaks plain HTTP.
  std::string certificate;
  /// Its private key, with no passphrase. If empty, the key is in the certificate's file.
  std::string key;
  /// If set, every client must show a certificate that one of these authorities signed.
  std::string client_ca;
  /// How often the files are read again. New connections get what was last read whole; open ones are left alone.
  Duration reload_interval = std::chrono::seconds(10);
};

/// A client's TLS. Each name is that of a PEM file.
struct TlsClientSettings {
  /// The authorities to trust, in place of the system's.
  std::string ca;
  /// What to show a server that asks for a certificate.
  std::string certificate;
  /// Its private key, with no passphrase. If empty, the key is in the certificate's file.
  std::string key;
};

}  // namespace sluice

namespace sluice::io {

class TlsSession;

/// What one side's TLS connections share: TLS 1.2 and up, its certificate, and whom it trusts.
/// A cheap handle that is safe on any thread.
class TlsContext {
 public:
  // Both read files, and throw std::runtime_error naming the file at fault.

  static TlsContext for_server(const TlsSettings& settings);
  /// The first one with no `ca` reads the system's authorities, which takes tens of milliseconds.
  static TlsContext for_client(const TlsClientSettings& settings);

  /// Reads the files again, and returns whether they had changed. If they changed into something unusable, it throws
  /// once, and goes on with what it had.
  bool reload() const;

  /// Chooses HTTP/2 if the client offers it.
  std::unique_ptr<TlsSession> server_session() const;
  /// Accepts only a certificate for `host`, which is a name or an address without brackets.
  std::unique_ptr<TlsSession> client_session(const std::string& host, bool offer_http2) const;

 private:
  struct State;

  explicit TlsContext(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace sluice::io
