#include <sluice/redis/detail/endpoint.hpp>

#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>
#include <sluice/redis/detail/number.hpp>

#include <stdexcept>

namespace sluice::redis {
namespace {

[[noreturn]] void refuse_url(const std::string& reason) {
  throw std::invalid_argument("bad Redis URL: " + reason + "; the form is redis://user:password@host:6379/0");
}

template <class Number>
Number url_number(std::string_view text, Number lowest, const char* refusal) {
  const std::optional<Number> number = to_number<Number>(text);
  if (!number || *number < lowest) refuse_url(refusal);
  return *number;
}

std::string_view without_scheme(std::string_view url) {
  // A URL that was read from a file often ends with a line break.
  while (url.ends_with('\n') || url.ends_with('\r')) url.remove_suffix(1);
  url = http::trim(url);
  const std::string_view scheme = http::take_until(url, ':');
  if (http::equals_ignoring_case(scheme, "rediss")) refuse_url("TLS (rediss://) is not supported");
  if (!http::equals_ignoring_case(scheme, "redis") || !url.starts_with("//")) refuse_url("it must begin with redis://");
  return url.substr(2);
}

void read_credentials(std::string_view text, Endpoint& endpoint) {
  // As for redis-cli, a lone word is the password.
  if (text.contains(':')) endpoint.user = http::decode_path_segment(http::take_until(text, ':'));
  endpoint.password = http::decode_path_segment(text);
}

void read_host_and_port(std::string_view text, Endpoint& endpoint) {
  const bool is_bracketed = text.starts_with('[') && text.contains(']');
  const std::string_view host = is_bracketed ? http::take_until(text, ']').substr(1) : http::take_until(text, ':');
  if (is_bracketed && text.starts_with(':')) text.remove_prefix(1);
  if (!http::CharacterSet("-._:%").contains_all(host)) refuse_url("the host is neither a name nor an address");
  if (!host.empty()) endpoint.host = host;
  if (!text.empty()) endpoint.port = url_number<std::uint16_t>(text, 1, "the port must be from 1 to 65535");
}

void read_settings(std::string_view query, Settings& settings) {
  while (!query.empty()) {
    std::string_view text = http::take_until(query, '&');
    const std::string_view name = http::take_until(text, '=');
    const auto value = [text] { return url_number<std::uint32_t>(text, 1, "a setting must be a positive integer"); };
    if (name == "connect_timeout_ms") {
      settings.connect_timeout = std::chrono::milliseconds(value());
    } else if (name == "command_timeout_ms") {
      settings.command_timeout = std::chrono::milliseconds(value());
    } else if (name == "max_waiting") {
      settings.max_waiting = value();
    } else if (name == "max_waiting_bytes") {
      settings.max_waiting_bytes = value();
    } else {
      refuse_url("its query can set only connect_timeout_ms, command_timeout_ms, max_waiting and max_waiting_bytes");
    }
  }
}

}  // namespace

Endpoint Endpoint::parse(std::string_view url, const Settings& settings) {
  if (settings.connect_timeout <= Duration::zero() || settings.command_timeout <= Duration::zero() ||
      settings.max_waiting == 0 || settings.max_waiting_bytes == 0) {
    throw std::invalid_argument("a Redis client's time-outs and bounds must be positive");
  }
  Endpoint endpoint{.settings = settings};
  std::string_view rest = without_scheme(url);
  // Going by the last @ lets a password hold any character but % as it is.
  if (const std::size_t at = rest.rfind('@'); at != std::string_view::npos) {
    read_credentials(rest.substr(0, at), endpoint);
    rest.remove_prefix(at + 1);
  }
  std::string_view place = http::take_until(rest, '?');
  read_host_and_port(http::take_until(place, '/'), endpoint);
  if (!place.empty()) endpoint.database = url_number(place, 0U, "the path must be a database's number");
  read_settings(rest, endpoint.settings);
  return endpoint;
}

std::string Endpoint::describe() const {
  const bool is_ipv6 = host.contains(':');
  return "Redis at " + (is_ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

}  // namespace sluice::redis
