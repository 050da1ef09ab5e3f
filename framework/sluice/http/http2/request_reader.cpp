#include <sluice/http/http2/request_reader.hpp>

#include <sluice/http/text.hpp>

#include <charconv>

namespace sluice::http::http2 {

void RequestReader::add(std::string_view name, std::string_view value, const Limits& limits) {
  size.add(name, value);
  if (name == ":path" && value.size() > limits.max_target) target_is_too_long_ = true;
  if (size.exceeds(limits.max_head)) return;
  if (name.starts_with(':')) {
    if (name == ":method") head.method_name = append(value);
    if (name == ":path") target_ = append(value);
    if (name == ":authority") authority_ = append(value);
    // These all come before the other fields.
    head.fields.start = static_cast<std::uint32_t>(head.bytes.size());
    return;
  }
  value = trim(value);
  if (name == "cookie") {
    cookies_.append(cookies_.empty() ? "" : "; ").append(value);
    return;
  }
  const RequestHead::Part kept = append_field(name, value);
  if (name == "host") {
    hosts_ = hosts_ == 0 ? 1 : 2;
    head.host = kept;
  } else if (name == "content-length") {
    std::from_chars(value.begin(), value.end(), head.body_size.emplace());
  } else if (name == "expect") {
    (equals_ignoring_case(value, "100-continue") ? expects_continue : expects_something_else_) = true;
  }
}

std::optional<Refusal> RequestReader::finish(const Limits& limits) {
  head.method = parse_method(head[head.method_name]);
  if (target_is_too_long_) return target_too_long;
  if (size.exceeds(limits.max_head)) return head_too_large;
  if (has_bad_field) return Refusal{400, "a header has a character that HTTP forbids"};
  if (head[head.method_name] == "CONNECT") return not_a_proxy;
  if (expects_something_else_) return unknown_expectation;
  if (hosts_ == 0) {
    // Room first, since the value is copied from the same string.
    head.bytes.reserve(head.bytes.size() + authority_.size + 8);
    head.host = append_field("host", head[authority_]);
  }
  const bool disagrees = hosts_ > 0 && authority_.size > 0 && !equals_ignoring_case(head[authority_], head[head.host]);
  if (hosts_ > 1 || disagrees || !is_valid_host(head[head.host])) return bad_host;
  if (!cookies_.empty()) append_field("cookie", cookies_);
  head.fields.size = static_cast<std::uint32_t>(head.bytes.size()) - head.fields.start;
  if (const char* fault = head.set_target(head[target_])) return Refusal{400, fault};
  return std::nullopt;
}

RequestHead::Part RequestReader::append(std::string_view text) {
  constexpr std::size_t typical_head = 255;
  if (head.bytes.empty()) head.bytes.reserve(typical_head);
  const RequestHead::Part part{static_cast<std::uint32_t>(head.bytes.size()), static_cast<std::uint32_t>(text.size())};
  head.bytes.append(text);
  return part;
}

RequestHead::Part RequestReader::append_field(std::string_view name, std::string_view value) {
  // One step, since each that grows a string costs more than the copying.
  const std::size_t start = head.bytes.size();
  head.bytes.append(name.size() + value.size() + 3, '\n');
  char* at = head.bytes.data() + start;
  at += name.copy(at, name.size());
  *at++ = ':';
  at[value.copy(at, value.size())] = '\r';
  return head.part({at, value.size()});
}

}  // namespace sluice::http::http2
