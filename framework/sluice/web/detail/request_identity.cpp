#include <sluice/web/detail/request_identity.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/detail/request_state.hpp>

namespace sluice::detail {
namespace {

constexpr std::size_t id_digits = 16;

void put_hex_id(std::uint64_t id, char* digits) {
  for (std::size_t at = id_digits; at-- > 0; id >>= 4) digits[at] = "0123456789abcdef"[id & 0xf];
}

/// SplitMix64: spreads consecutive numbers over all 64 bits, which samplers of trace ids count on.
std::uint64_t scramble(std::uint64_t number) {
  number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9;
  number = (number ^ (number >> 27)) * 0x94d049bb133111eb;
  return number ^ (number >> 31);
}

bool is_valid_traceparent(std::string_view header) {
  const auto is_hex = [](std::string_view digits, std::size_t size) {
    return digits.size() == size && digits.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  };
  const auto is_id = [is_hex](std::string_view digits, std::size_t size) {
    return is_hex(digits, size) && digits.find_first_not_of('0') != std::string_view::npos;
  };
  const bool has_more = header.size() > 55;
  const std::string_view version = http::take_until(header, '-');
  return is_hex(version, 2) && version != "ff" && !(has_more && version == "00") &&
         is_id(http::take_until(header, '-'), 32) && is_id(http::take_until(header, '-'), id_digits) &&
         is_hex(http::take_until(header, '-'), 2);
}

}  // namespace

std::string format_request_id(std::uint64_t id) {
  std::string text(id_digits, '0');
  put_hex_id(id, text.data());
  return text;
}

TraceContext trace_of(const RequestState& request) {
  std::string_view request_id;
  std::string_view parent;
  std::string_view state;
  for (const HeaderField& field : request.head.headers()) {
    if (http::equals_ignoring_case(field.name, "x-request-id")) request_id = field.value;
    if (http::equals_ignoring_case(field.name, "traceparent")) parent = field.value;
    if (http::equals_ignoring_case(field.name, "tracestate")) state = field.value;
  }

  TraceContext trace;
  static constexpr http::CharacterSet id_characters("-_.:/+=");
  if (!request_id.empty() && request_id.size() <= trace.request_id_text.size() &&
      id_characters.contains_all(request_id)) {
    trace.request_id_size =
        static_cast<unsigned char>(request_id.copy(trace.request_id_text.data(), request_id.size()));
  } else {
    put_hex_id(request.id, trace.request_id_text.data());
    trace.request_id_size = id_digits;
  }

  char* text = trace.traceparent_text.data();
  const std::uint64_t span = scramble(request.id) | 1;
  if (!parent.empty() && is_valid_traceparent(parent)) {
    parent.copy(text, trace.traceparent_text.size());
    text[0] = text[1] = '0';
    trace.tracestate = state;
  } else {
    std::string_view("00-00000000000000000000000000000000-0000000000000000-01")
        .copy(text, trace.traceparent_text.size());
    put_hex_id(scramble(span), text + 3);
    put_hex_id(scramble(~span), text + 3 + id_digits);
  }
  put_hex_id(span, text + 36);
  return trace;
}

}  // namespace sluice::detail
