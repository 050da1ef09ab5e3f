#include <sluice/http/message.hpp>

#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice::http {

RequestHead RequestHead::from_parts(HttpMethod method, std::string_view target, HeaderView headers) {
  RequestHead head;
  head.method = method;
  head.bytes.append(name(method)).append(target).append(headers.lines());
  const std::string_view bytes = head.bytes;
  head.method_name = head.part(bytes.substr(0, name(method).size()));
  head.fields = head.part(bytes.substr(name(method).size() + target.size()));
  if (const auto named = head.headers().find("host")) head.host = head.part(*named);
  if (const char* fault = head.set_target(bytes.substr(name(method).size(), target.size()))) {
    throw std::invalid_argument(fault);
  }
  return head;
}

const char* RequestHead::set_target(std::string_view target) noexcept {
  static constexpr CharacterSet plain("/-._~!$&'()*+,;=:@");
  has_plain_path = target.starts_with('/') && plain.contains_all(target);
  if (has_plain_path) {
    path = part(target);
    return nullptr;
  }
  if (target.contains('#')) return "the request target has a fragment";
  std::string_view location = take_until(target, '?');
  query = part(target);
  if (!location.starts_with('/') && (location != "*" || method != HttpMethod::OPTIONS)) {
    const std::string_view scheme = take_until(location, ':');
    if (!(equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https")) ||
        !location.starts_with("//")) {
      return "the request target is neither a path nor an http URL";
    }
    const std::string_view authority = location.substr(2, location.find('/', 2) - 2);
    if (authority.empty() || !is_valid_host(authority)) return "the request target has an invalid host";
    host = part(authority);
    location.remove_prefix(2 + authority.size());
  }
  path = part(location);
  return has_valid_escapes(location) ? nullptr : "the path has a % that is not followed by two hexadecimal digits";
}

bool is_valid_host(std::string_view host) noexcept {
  static constexpr CharacterSet name_characters("-._~%!$&'()*+,;=");
  static constexpr CharacterSet address_characters(":.%-_~");
  const bool bracketed = host.starts_with('[');
  const CharacterSet& allowed = bracketed ? address_characters : name_characters;
  if (bracketed) host.remove_prefix(1);
  host.remove_prefix(allowed.span(host));
  if (bracketed) {
    if (!host.starts_with(']')) return false;
    host.remove_prefix(1);
  }
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return host.empty() || (host.front() == ':' && std::all_of(host.begin() + 1, host.end(), is_digit));
}

void ResponseHead::add(std::string_view name, std::string_view value) {
  const auto is = [name](std::string_view known) { return equals_ignoring_case(name, known); };
  if (is("connection")) {
    close = close || has_token(value, "close");
  } else if (is("content-type")) {
    headers.set(name, value);
    has_own_type = true;
  } else if (is("date")) {
    headers.set(name, value);
    has_own_date = true;
  } else if (!is("content-length") && !is("transfer-encoding")) {
    headers.add(name, value);
  }
}

void ResponseHead::remove(std::string_view name) {
  headers.remove(name);
  has_own_type = has_own_type && !equals_ignoring_case(name, "content-type");
  has_own_date = has_own_date && !equals_ignoring_case(name, "date");
}

std::string_view ResponseHead::content_type() const noexcept {
  return has_own_type ? *headers.view().find("content-type") : default_type;
}

}  // namespace sluice::http
