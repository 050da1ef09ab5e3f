#include <sluice/redis/detail/connection.hpp>

#include <sluice/redis/errors.hpp>

namespace sluice::redis {

void Connection::open() {
  state_ = State::connecting;
  io::Connector::Events& events = *this;
  connector_.emplace(endpoint_.host, endpoint_.port, endpoint_.settings.connect_timeout, events);
}

void Connection::write(std::string_view bytes) {
  output_ += bytes;
  flush_.schedule_at_end_of_turn();
}

void Connection::close(const Breakdown& breakdown) noexcept {
  state_ = State::closed;
  connector_.reset();
  // A reset drops what the kernel still holds, which would otherwise reach Redis after it was reported as failed.
  if (socket_) socket_->reset();
  socket_.reset();
  reader_.reset();
  std::string().swap(output_);
  std::string().swap(draining_);
  greeting_limit_.stop();
  events_.on_closed(breakdown);
}

void Connection::on_connected(io::Descriptor socket) noexcept {
  connector_.reset();
  io::Socket::Events& events = *this;
  socket_.emplace(std::move(socket), events);
  reader_.emplace();
  greeting_limit_.start(endpoint_.settings.connect_timeout);
  continue_greeting();
}

void Connection::continue_greeting() {
  Command command{"PING"};
  if (state_ < State::authenticating && !(endpoint_.user.empty() && endpoint_.password.empty())) {
    state_ = State::authenticating;
    command = {"AUTH", endpoint_.password};
    if (!endpoint_.user.empty()) command.insert(command.begin() + 1, endpoint_.user);
  } else if (state_ < State::selecting && endpoint_.database != 0) {
    state_ = State::selecting;
    command = {"SELECT", endpoint_.database};
  } else {
    state_ = State::probing;
  }
  write(*encode(command).bytes);
}

void Connection::on_greeting_reply(const Reply& reply) {
  const CommandError error(reply.error());
  // A user who may not PING has still been answered.
  if (reply.kind() != Reply::Kind::error || (state_ == State::probing && error.code() == "NOPERM")) {
    if (state_ != State::probing) return continue_greeting();
    state_ = State::ready;
    greeting_limit_.stop();
    return events_.on_ready();
  }
  if (error.code() == "NOAUTH") return close({"it wants a password", Breakdown::Kind::bad_credentials});
  if (reply.error().starts_with("ERR max number of clients")) return close({"it has too many clients"});
  // The answer to AUTH is never quoted, since a server that does not know the command repeats its arguments.
  if (state_ == State::authenticating) {
    return close({"it refused the user and password", Breakdown::Kind::bad_credentials});
  }
  close({reply.error(), state_ == State::selecting ? Breakdown::Kind::bad_database : Breakdown::Kind::passing});
}

void Connection::on_data(std::string_view bytes) noexcept {
  reader_->feed(bytes);
  while (reader_) {
    std::optional<Reply> reply = reader_->next();
    if (const char* failure = reader_->failure()) return close({failure});
    if (!reply) return;
    if (is_ready()) {
      events_.on_reply(*std::move(reply));
    } else {
      on_greeting_reply(*reply);
    }
  }
}

void Connection::on_written() noexcept {
  std::string().swap(draining_);
  flush();
}

void Connection::flush() noexcept {
  if (output_.empty() || !draining_.empty()) return;
  draining_.swap(output_);
  if (socket_->write(draining_)) std::string().swap(draining_);
  if (!socket_->is_open()) on_broken();
}

}  // namespace sluice::redis
