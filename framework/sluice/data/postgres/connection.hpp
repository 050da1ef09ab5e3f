#pragma once

#include <sluice/data/postgres/endpoint.hpp>
#include <sluice/data/postgres/exchange.hpp>
#include <sluice/io/descriptor.hpp>
#include <sluice/reactive/detail/function.hpp>

namespace sluice::data::postgres {

/// An open session on the server. It belongs to no thread, and is used by one at a time.
class Connection {
 public:
  /// Blocks, for the name look-up and the log-in. Throws ConnectionError.
  explicit Connection(const Endpoint& endpoint);

  PGconn* native() const noexcept { return handle_.get(); }
  /// A duplicate, which stays open when libpq closes its own in the middle of a read.
  int socket() const noexcept { return socket_.get(); }
  Exchange& exchange() noexcept { return exchange_; }
  /// The SQL that it ran first, to make the settings that the driver depends on.
  const std::string& settings() const noexcept { return settings_; }

  /// For one that was idle: a server speaks unasked when it ends the session.
  bool is_quiet() const noexcept;
  /// Whether libpq has read only a part of a TLS record. The socket does not tell of the rest.
  bool has_decrypted_input() const noexcept;

  /// Asks the server, from another thread, to stop what this session is running. Calls `sent` there afterwards.
  /// Until then the request could still hit a later statement.
  void cancel(Function<void()> sent) const noexcept;

 private:
  const std::string settings_;
  Owned<PGconn, PQfinish> handle_;
  io::Descriptor socket_;
  Exchange exchange_;
};

}  // namespace sluice::data::postgres
