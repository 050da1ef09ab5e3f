#pragma once

#include <sluice/client/client_request.hpp>
#include <sluice/http/client_connection.hpp>

namespace sluice::detail {

/// A request's head as it is sent: without the fields that are the connection's to write, and with the current trace.
/// It points into the request.
class WireHead {
 public:
  /// Throws std::invalid_argument for a Host or Content-Length that cannot be sent.
  WireHead(const ClientRequest& request, bool asks_for_gzip);
  WireHead(const WireHead&) = delete;
  WireHead& operator=(const WireHead&) = delete;

  const http::CallHead& head() const noexcept { return head_; }

 private:
  void take_field(const HeaderField& field);
  void add(std::string_view name, std::string_view value);
  void add_unless_set(const ClientRequest& request, std::string_view name, std::string_view value);

  http::CallHead head_;
  std::basic_string<char, std::char_traits<char>, pool::Allocator<char>> lines_;
};

}  // namespace sluice::detail
