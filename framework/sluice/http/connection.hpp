#pragma once

#include <sluice/http/exchange.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/io/descriptor.hpp>
#include <sluice/io/tls.hpp>
#include <sluice/reactive/detail/list.hpp>
#include <sluice/reactive/detail/pool.hpp>

namespace sluice::http {

class Connection;

/// What a loop's connections share. It outlives them.
class ConnectionHost {
 public:
  virtual Service& service() noexcept = 0;
  virtual const Limits& limits() const noexcept = 0;
  /// Null for plain HTTP.
  virtual const io::TlsContext* tls() const noexcept = 0;
  virtual bool is_stopping() const noexcept = 0;
  /// A connection is about to leave its list without closing, and this one carries on in its place.
  virtual void on_connection_replaced(Connection& successor) noexcept = 0;
  virtual void on_connection_closed() noexcept = 0;

 protected:
  ~ConnectionHost() = default;
};

/// A client's connection, as its server sees it. When it closes it leaves its list, tells its host, and frees itself.
class Connection : public detail::Pooled, public detail::ListLink {
 public:
  /// Serves whichever protocol the client speaks, on the current loop.
  static Connection& open(io::Descriptor socket, const io::Address& peer, ConnectionHost& host);

  /// Takes no further request, and closes once the present one is answered. Never closes inside this call.
  virtual void shut_down() noexcept = 0;
  /// Closes now, so that the client cannot take an unfinished response for a finished one.
  virtual void cut_off() noexcept = 0;
};

}  // namespace sluice::http
