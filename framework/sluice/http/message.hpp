#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/method.hpp>
#include <sluice/io/address.hpp>
#include <sluice/io/tls_session.hpp>
#include <sluice/reactive/detail/pool.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::http {

/// A request up to its body. It owns its bytes in one string, and the parts are ranges of that.
struct RequestHead {
  struct Part {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  /// A head from its parts, for protocols that do not send it as text. Throws std::invalid_argument for a bad target.
  static RequestHead from_parts(HttpMethod method, std::string_view target, HeaderView headers);

  std::string_view operator[](Part part) const noexcept { return {bytes.data() + part.start, part.size}; }
  /// `piece` lies within `bytes`.
  Part part(std::string_view piece) const noexcept {
    return {static_cast<std::uint32_t>(piece.data() - bytes.data()), static_cast<std::uint32_t>(piece.size())};
  }

  /// Sets `path`, `query` and, for an absolute URL, `host` from `target`, which lies within `bytes`.
  /// Returns what is wrong with it, or nothing.
  const char* set_target(std::string_view target) noexcept;

  void set_sender(const io::Address& address, const io::TlsSession* tls) noexcept {
    peer = address;
    secure = tls != nullptr;
    if (secure) client_subject = tls->client_subject();
  }

  HeaderView headers() const noexcept { return HeaderView((*this)[fields]); }

  std::basic_string<char, std::char_traits<char>, detail::pool::Allocator<char>> bytes;
  Part method_name;
  /// Both still percent-encoded. The path is empty for an absolute URL that has none.
  Part path;
  Part query;
  Part host;
  Part fields;
  HttpMethod method = HttpMethod::GET;
  /// If set, the path has nothing to decode.
  bool has_plain_path = false;
  bool secure = false;
  io::Address peer;
  /// Of the certificate that the client showed, if any.
  std::shared_ptr<const std::string> client_subject;
  /// Zero if there is no body; nothing if its size is not known in advance.
  std::optional<std::uint64_t> body_size = 0;
};

/// Whether this could be the value of a Host header.
bool is_valid_host(std::string_view host) noexcept;

/// A response up to its body. The connection adds the date and the framing.
struct ResponseHead {
  /// Keeps the fields that the connection owns out of `headers`.
  void add(std::string_view name, std::string_view value);
  void remove(std::string_view name);
  std::string_view content_type() const noexcept;

  int status = 200;
  /// Whether the connection ends after this response.
  bool close = false;
  bool has_own_date = false;
  /// A type with static storage, used when `headers` has no Content-Type. It saves most responses an allocation.
  std::string_view default_type;
  bool has_own_type = false;
  HttpHeaders headers;
};

}  // namespace sluice::http
