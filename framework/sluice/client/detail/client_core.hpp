#pragma once

#include <sluice/client/exchange_filter.hpp>
#include <sluice/client/settings.hpp>

#include <mutex>
#include <vector>

namespace sluice::detail {

/// All that a builder sets.
struct ClientSetup {
  std::optional<Url> base_url;
  HttpHeaders default_headers;
  std::vector<ExchangeFilter> filters;
  WebClientSettings settings;
};

/// What a WebClient's copies and calls share, on any thread. Its connections close when it goes.
class ClientCore final : public Counted, public ClientSetup {
 public:
  /// Throws for a bad setting or a TLS file that cannot be used.
  explicit ClientCore(ClientSetup setup);
  ~ClientCore() override;

  /// Unlike its address, never used again.
  std::uint64_t id() const noexcept { return id_; }
  /// An `anonymous` one shows no certificate. Nothing stands for `default_tls`.
  const std::optional<io::TlsContext>& tls(bool anonymous) const noexcept { return anonymous ? anonymous_tls_ : tls_; }
  /// Notes that the current loop has connections of this client's.
  void remember_loop() const;

 private:
  const std::uint64_t id_;
  std::optional<io::TlsContext> tls_;
  std::optional<io::TlsContext> anonymous_tls_;
  mutable std::mutex mutex_;
  mutable std::vector<std::weak_ptr<Mailbox>> loops_;
};

}  // namespace sluice::detail
