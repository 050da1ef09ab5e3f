#include <sluice/client/url.hpp>

#include <sluice/http/url.hpp>
#include <sluice/io/address.hpp>

#include <uriparser/Uri.h>

#include <charconv>
#include <stdexcept>

namespace sluice {
namespace {

class ParsedUri {
 public:
  ParsedUri() = default;
  /// The text must outlive it.
  explicit ParsedUri(std::string_view text)
      : is_valid(uriParseSingleUriExA(&parts, text.data(), text.data() + text.size(), nullptr) == URI_SUCCESS) {}
  ParsedUri(const ParsedUri&) = delete;
  ParsedUri& operator=(const ParsedUri&) = delete;
  ~ParsedUri() {
    if (is_valid) uriFreeUriMembersA(&parts);
  }

  std::string to_string() const {
    int size = 0;
    uriToStringCharsRequiredA(&parts, &size);
    std::string text(static_cast<std::size_t>(size), '\0');
    uriToStringA(text.data(), &parts, size + 1, nullptr);
    return text;
  }

  UriUriA parts{};
  bool is_valid = false;
};

std::string_view text_of(const UriTextRangeA& range) { return {range.first, range.afterLast}; }

/// Appends a path or query, less any fragment. Escapes that it has already are kept.
void append_escaped(std::string& url, std::string_view text) {
  static constexpr http::CharacterSet allowed("-._~!$&'()*+,;=:@/?");
  while (true) {
    const std::size_t plain = allowed.span(text);
    url.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty() || text.front() == '#') return;
    const bool starts_escape = text.front() == '%' && http::has_valid_escapes(text.substr(0, 3));
    url.append(starts_escape ? "%" : http::percent_encode(text.substr(0, 1), allowed));
    text.remove_prefix(1);
  }
}

/// How much of a URL or a reference is its scheme and authority.
std::size_t origin_size(std::string_view text) {
  if (!Url::is_absolute(text) && !text.starts_with("//")) return 0;
  return std::min(text.find_first_of("/?#", text.find("//") + 2), text.size());
}

/// One spelling for each host, so that origins can be compared as text.
std::string canonical_host(std::string_view host) {
  if (!host.contains(':')) {
    std::string name(host);
    for (char& c : name) c = http::to_lower(c);
    return name;
  }
  const std::optional<io::Address> address = io::Address::parse(host);
  if (!address) throw std::invalid_argument(http::in_quotes(host) + " is not an IPv6 address");
  return address->is_ipv4() ? address->host() : '[' + address->host() + ']';
}

std::string_view without_outer_space(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

[[noreturn]] void refuse_url(std::string_view text) {
  // What comes before an @ may be a password, even with a / ? or # in it, and a query or fragment may hold a token.
  if (text.contains('@')) {
    throw std::invalid_argument("a URL cannot hold a user name or password; send them with basic_auth");
  }
  throw std::invalid_argument(http::in_quotes(text.substr(0, text.find_first_of("?#"))) +
                              " is not a URL like http://127.0.0.1:8080 or https://example.com");
}

}  // namespace

Url::Url(std::string_view text) {
  text = without_outer_space(text);
  if (!is_absolute(text)) refuse_url(text);
  const std::string_view origin = text.substr(0, origin_size(text));
  if (!set_origin(origin)) refuse_url(text);
  text.remove_prefix(origin.size());
  if (!text.starts_with('/')) text_ += '/';
  append_escaped(text_, text);
}

bool Url::is_absolute(std::string_view text) noexcept {
  static constexpr http::CharacterSet scheme_characters("+-.");
  const std::size_t scheme = scheme_characters.span(text);
  return scheme > 0 && text.substr(scheme).starts_with("://");
}

bool Url::set_origin(std::string_view origin) {
  const ParsedUri uri(origin);
  if (!uri.is_valid || uri.parts.userInfo.first != nullptr) return false;
  const std::string_view scheme = text_of(uri.parts.scheme);
  const std::string_view host = text_of(uri.parts.hostText);
  const std::string_view port = text_of(uri.parts.portText);
  const bool secure = http::equals_ignoring_case(scheme, "https");
  const std::uint16_t default_port = secure ? 443 : 80;
  port_ = default_port;
  const bool has_bad_port =
      !port.empty() && (std::from_chars(port.data(), port.data() + port.size(), port_).ec != std::errc() || port_ == 0);
  const bool has_bad_host = host.empty() || host.contains('%') || uri.parts.hostData.ipFuture.first != nullptr;
  if (has_bad_host || has_bad_port || (!secure && !http::equals_ignoring_case(scheme, "http"))) return false;

  text_ = (secure ? "https://" : "http://") + canonical_host(host);
  if (port_ != default_port) text_.append(":").append(std::to_string(port_));
  target_start_ = static_cast<std::uint32_t>(text_.size());
  return true;
}

Url Url::resolve(std::string_view reference) const {
  std::string escaped(reference.substr(0, origin_size(reference)));
  append_escaped(escaped, reference.substr(escaped.size()));
  const ParsedUri base(text_);
  const ParsedUri relative(escaped);
  ParsedUri resolved;
  resolved.is_valid = base.is_valid && relative.is_valid &&
                      uriAddBaseUriA(&resolved.parts, &relative.parts, &base.parts) == URI_SUCCESS;
  if (!resolved.is_valid) refuse_url(reference);
  return Url(resolved.to_string());
}

Url Url::append(std::string_view rest) const {
  std::string_view query = target();
  std::string_view path = http::take_until(query, '?');
  rest = rest.substr(0, rest.find('#'));
  const std::string_view more_path = http::take_until(rest, '?');
  if (!more_path.empty() && path.ends_with('/')) path.remove_suffix(1);

  Url longer;
  longer.target_start_ = target_start_;
  longer.port_ = port_;
  std::string& text = longer.text_;
  text.reserve(text_.size() + more_path.size() + rest.size() + 2);
  text.append(text_, 0, target_start_ + path.size());
  if (!more_path.empty() && !more_path.starts_with('/')) text += '/';
  append_escaped(text, more_path);
  if (!query.empty()) text.append("?").append(query);
  if (!rest.empty()) append_escaped(text.append(query.empty() ? "?" : "&"), rest);
  return longer;
}

std::string_view Url::host() const noexcept {
  std::string_view rest = authority();
  return rest.starts_with('[') ? http::take_until(rest, ']').substr(1) : http::take_until(rest, ':');
}

}  // namespace sluice
