#include <sluice/http/http1/request_checks.hpp>

#include <sluice/http/text.hpp>

namespace sluice::http {
namespace {

/// Removes the next line. Gives an empty one, which no head has inside it, unless it ends with CRLF.
[[gnu::always_inline]] inline std::string_view take_line(std::string_view& text) {
  const std::size_t end = text.find('\n');
  if (end == std::string_view::npos || end == 0 || text[end - 1] != '\r') return {};
  const std::string_view line = text.substr(0, end - 1);
  text.remove_prefix(end + 1);
  return line;
}

struct KnownFields {
  int hosts = 0;
  int codings = 0;
  bool chunked = false;
  bool length = false;
  bool close = false;
  bool keep_alive = false;
};

std::optional<Refusal> inspect_field(std::string_view line, RequestHead& head, ConnectionTerms& terms,
                                     KnownFields& known) {
  if (!token_characters.contains(line.front())) return Refusal{400, "a header is folded or has no name"};
  // llhttp has checked that a line which starts like this is a token, a colon and a value.
  const char initial = to_lower(line.front());
  std::string_view value;
  const auto is = [&](std::string_view name) {
    if (initial != name.front() || line.size() <= name.size() || line[name.size()] != ':') return false;
    value = trim(line.substr(name.size() + 1));
    return equals_ignoring_case(line.substr(0, name.size()), name);
  };
  if (is("host")) {
    if (++known.hosts > 1 || !is_valid_host(value)) return bad_host;
    head.host = head.part(value);
  } else if (is("connection")) {
    known.close = known.close || has_token(value, "close");
    known.keep_alive = known.keep_alive || has_token(value, "keep-alive");
  } else if (is("content-length")) {
    known.length = true;
  } else if (is("transfer-encoding")) {
    ++known.codings;
    known.chunked = equals_ignoring_case(value, "chunked");
  } else if (is("expect") && !terms.is_http10) {
    if (!equals_ignoring_case(value, "100-continue")) return unknown_expectation;
    terms.expects_continue = true;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> inspect_head(RequestHead& head, ConnectionTerms& terms, const Limits& limits) noexcept {
  std::string_view rest = head.bytes;
  std::string_view line = take_line(rest);
  if (line.empty()) return bad_line_end;
  if (line.size() + 1 > longest_request_line(limits)) return target_too_long;
  // llhttp has checked the shape of the line, but lets other versions and protocols through.
  constexpr std::string_view http11 = " HTTP/1.1";
  terms = {.is_http10 = line.ends_with(" HTTP/1.0")};
  if (!line.ends_with(http11) && !terms.is_http10) {
    return line.contains(" HTTP/") ? Refusal{505, "only HTTP/1.1 and HTTP/1.0 are spoken here"}
                                   : Refusal{400, "the request line is not a method, a target and an HTTP version"};
  }
  line.remove_suffix(http11.size());
  const std::string_view method = line.substr(0, token_characters.span(line));
  const std::string_view target = trim(line.substr(method.size()));
  if (target.size() > limits.max_target) return target_too_long;
  head.method = parse_method(method);
  // llhttp ignores the body of a CONNECT, which would then be taken for the next request.
  if (head.method == HttpMethod::other && method == "CONNECT") return not_a_proxy;
  head.method_name = head.part(method);

  const std::string_view fields = rest;
  KnownFields known;
  while (rest != "\r\n") {
    line = take_line(rest);
    if (line.empty()) return bad_line_end;
    if (const auto refusal = inspect_field(line, head, terms, known)) return refusal;
  }
  head.fields = head.part(fields.substr(0, fields.size() - rest.size()));

  if (known.hosts == 0 && !terms.is_http10) return Refusal{400, "the Host header is missing"};
  if (known.codings > 0 && (known.codings > 1 || !known.chunked || known.length || terms.is_http10 || head.body_size)) {
    return Refusal{400, "Transfer-Encoding must be \"chunked\" alone, in HTTP/1.1, with no Content-Length"};
  }
  if (const char* fault = head.set_target(target)) return Refusal{400, fault};
  terms.keep_alive = !known.close && (!terms.is_http10 || known.keep_alive);
  terms.expects_continue = terms.expects_continue && head.body_size != 0;
  return std::nullopt;
}

}  // namespace sluice::http
