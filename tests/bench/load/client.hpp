#pragma once

#include <llhttp.h>
#include <sys/epoll.h>

#include <array>
#include <cstddef>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "body_check.hpp"
#include "event_check.hpp"
#include "options.hpp"

namespace bench {

/// Owns a file descriptor. Throws `system_error` if given the -1 of a failed call.
class Descriptor {
 public:
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// One connection to the server. A wrong status, media type or body throws, and so does a close.
class Client {
 public:
  /// Given `events`, the body goes there instead of being compared with the expected one.
  explicit Client(const Options& options, EventCheck* events = nullptr);

  int descriptor() const { return socket_.number(); }
  void send(std::string_view bytes);
  /// Reads once into `scratch`, checks what came, and returns how many responses it completed.
  int receive(std::span<char> scratch);

  bool has_seen_head() const { return has_seen_head_; }
  std::string_view body_so_far() const { return body_.matched(); }

 private:
  static const llhttp_settings_t& parser_settings();
  template <auto Step, class... Piece>
  static int run_step(llhttp_t* parser, Piece... piece);

  void add_to_name(const char* at, std::size_t size) { header_name_.append(at, size); }
  void add_to_value(const char* at, std::size_t size);
  void end_header() { header_name_.clear(); }
  void end_head();
  void add_to_body(const char* at, std::size_t size) {
    events_ != nullptr ? events_->feed({at, size}) : body_.feed({at, size});
  }
  void end_response();

  std::string_view media_type_;
  Descriptor socket_;
  BodyCheck body_;
  EventCheck* events_;
  llhttp_t parser_{};
  std::string header_name_;
  std::string content_type_;
  std::exception_ptr failure_;
  int completed_ = 0;
  bool has_seen_head_ = false;
};

/// Waits on many clients, each known by a number of the caller's choice.
class Poller {
 public:
  void watch(const Client& client, std::size_t number);

  /// Waits up to `patience`, then calls `read(number, scratch)` for each client with input.
  template <class Read>
  void poll(std::chrono::milliseconds patience, Read read) {
    for (const epoll_event& event : wait(patience)) read(event.data.u64, std::span(scratch_));
  }

 private:
  std::span<const epoll_event> wait(std::chrono::milliseconds patience);

  Descriptor epoll_{epoll_create1(0)};
  std::array<epoll_event, 256> ready_{};
  std::vector<char> scratch_ = std::vector<char>(std::size_t{256} * 1024);
  Clock::time_point last_input_ = Clock::now();
};

}  // namespace bench
