#include <sluice/http/cookie.hpp>

#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice::http {
namespace {

bool has_prefix(std::string_view name, std::string_view prefix) {
  return equals_ignoring_case(name.substr(0, prefix.size()), prefix);
}

const char* cookie_fault(const ResponseCookie& cookie, std::size_t encoded_size) {
  constexpr std::size_t largest_kept = 4096;
  static constexpr CharacterSet domain_characters(".-_");
  const auto ends_attribute = [](char c) { return c == ';' || is_control(c); };
  if (!is_token(cookie.name)) return "its name must be letters, digits and punctuation such as - _ .";
  if (cookie.name.size() + encoded_size > largest_kept) return "browsers drop a cookie of over 4096 bytes";
  if (!cookie.path.starts_with('/') || std::any_of(cookie.path.begin(), cookie.path.end(), ends_attribute)) {
    return "its path must start with / and have no ; or control character";
  }
  if (!domain_characters.contains_all(cookie.domain)) return "its domain must be a host name, without a port";
  if (has_prefix(cookie.name, "__Host-") && (cookie.path != "/" || !cookie.domain.empty())) {
    return "a __Host- cookie must have the path / and no domain";
  }
  return nullptr;
}

}  // namespace

std::string format_cookie(const ResponseCookie& cookie) {
  static constexpr CharacterSet value_characters("!#$&'()*+-./:<=>?@[]^_`{|}~");
  const std::string value = percent_encode(cookie.value, value_characters);
  if (const char* fault = cookie_fault(cookie, value.size())) {
    throw std::invalid_argument("cannot set the cookie " + in_quotes(cookie.name) + ": " + fault);
  }
  std::string text = cookie.name + '=' + value + "; Path=" + cookie.path;
  if (!cookie.domain.empty()) text.append("; Domain=").append(cookie.domain);
  if (cookie.max_age) text.append("; Max-Age=").append(std::to_string(std::max<long>(cookie.max_age->count(), 0)));
  if (cookie.secure || cookie.same_site == SameSite::none || has_prefix(cookie.name, "__Secure-") ||
      has_prefix(cookie.name, "__Host-")) {
    text.append("; Secure");
  }
  if (cookie.http_only) text.append("; HttpOnly");
  constexpr std::string_view same_site_names[] = {"Lax", "Strict", "None"};
  return text.append("; SameSite=").append(same_site_names[static_cast<std::size_t>(cookie.same_site)]);
}

std::optional<std::string> find_cookie(HeaderView headers, std::string_view name) {
  for (std::string_view cookies : headers.all("cookie")) {
    while (!cookies.empty()) {
      std::string_view pair = take_until(cookies, ';');
      if (!pair.contains('=') || trim(take_until(pair, '=')) != name) continue;
      return decode_path_segment(unquoted(trim(pair)));
    }
  }
  return std::nullopt;
}

}  // namespace sluice::http
