#pragma once

#include <sluice/io/connector.hpp>
#include <sluice/io/socket.hpp>
#include <sluice/redis/detail/endpoint.hpp>
#include <sluice/redis/detail/protocol.hpp>

namespace sluice::redis {

struct Breakdown {
  enum class Kind : std::uint8_t {
    /// It may well work next time.
    passing,
    bad_credentials,
    bad_database,
  };

  std::string reason;
  Kind kind = Kind::passing;
};

/// A connection to Redis on the current loop, which can be opened again: bytes go in and replies come out.
class Connection final : io::Connector::Events, io::Socket::Events {
 public:
  class Events {
   public:
    /// It has logged in, and Redis has loaded its data.
    virtual void on_ready() noexcept = 0;
    virtual void on_reply(Reply reply) noexcept = 0;
    virtual void on_closed(const Breakdown& breakdown) noexcept = 0;

   protected:
    ~Events() = default;
  };

  Connection(const Endpoint& endpoint, Connection::Events& events) noexcept : endpoint_(endpoint), events_(events) {}

  bool is_closed() const noexcept { return state_ == State::closed; }
  bool is_ready() const noexcept { return state_ == State::ready; }

  void open();
  /// All that is written in a turn goes out together.
  void write(std::string_view bytes);
  /// Calls `on_closed`.
  void close(const Breakdown& breakdown) noexcept;

 private:
  enum class State : std::uint8_t { closed, connecting, authenticating, selecting, probing, ready };

  void on_connected(io::Descriptor socket) noexcept override;
  void on_connect_failed(std::string reason) noexcept override { close({std::move(reason)}); }
  void on_data(std::string_view bytes) noexcept override;
  void on_end_of_input() noexcept override { close({"it closed the connection"}); }
  void on_written() noexcept override;
  void on_broken() noexcept override { close({"the connection broke"}); }

  void continue_greeting();
  void on_greeting_reply(const Reply& reply);
  void on_greeting_timeout() noexcept { close({"it accepted the connection and did not answer"}); }
  void flush() noexcept;

  const Endpoint& endpoint_;
  Connection::Events& events_;
  State state_ = State::closed;
  std::optional<io::Connector> connector_;
  std::string output_;
  /// What the socket is still writing.
  std::string draining_;
  std::optional<io::Socket> socket_;
  std::optional<ReplyReader> reader_;
  detail::Job flush_{detail::callback<&Connection::flush>(this)};
  detail::Timer greeting_limit_{detail::callback<&Connection::on_greeting_timeout>(this)};
};

}  // namespace sluice::redis
