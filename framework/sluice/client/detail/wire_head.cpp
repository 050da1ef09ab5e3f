#include <sluice/client/detail/wire_head.hpp>

#include <sluice/http/detail/connection_fields.hpp>
#include <sluice/http/message.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/trace_context.hpp>

#include <charconv>
#include <stdexcept>

namespace sluice::detail {

WireHead::WireHead(const ClientRequest& request, bool asks_for_gzip)
    : head_{.method = request.method(),
            .authority = request.url().authority(),
            .target = request.url().target(),
            .headers = HeaderView()} {
  const std::optional<std::string_view> bytes = request.body();
  head_.body_size = bytes ? std::optional<std::uint64_t>(bytes->size()) : std::nullopt;
  constexpr std::size_t room_for_additions = 128;
  lines_.reserve(request.headers().lines().size() + room_for_additions);
  for (const HeaderField& field : request.headers()) take_field(field);

  add_unless_set(request, "User-Agent", "Sluice");
  // A range of compressed bytes cannot be decoded.
  if (asks_for_gzip && !request.headers().contains("range")) add_unless_set(request, "Accept-Encoding", "gzip");
  if (const TraceContext* trace = TraceContext::current()) {
    add_unless_set(request, "X-Request-Id", trace->request_id());
    if (!request.headers().contains("traceparent")) {
      add("traceparent", trace->traceparent());
      if (!trace->tracestate.empty()) add_unless_set(request, "tracestate", trace->tracestate);
    }
  }
  head_.headers = HeaderView(lines_);
}

void WireHead::take_field(const HeaderField& field) {
  const auto is = [&field](std::string_view name) { return http::equals_ignoring_case(field.name, name); };
  const auto refuse = [&field] {
    throw std::invalid_argument(http::in_quotes(field.value) + " is not a valid " + std::string(field.name));
  };
  if (is("host")) {
    if (field.value.empty() || !http::is_valid_host(field.value)) refuse();
    head_.authority = field.value;
  } else if (is("content-length")) {
    if (head_.body_size) return;
    std::uint64_t size = 0;
    const auto [stop, failure] = std::from_chars(field.value.begin(), field.value.end(), size);
    if (failure != std::errc() || stop != field.value.end()) refuse();
    // A size of zero would mean that the stream is never subscribed.
    if (size > 0) head_.body_size = size;
  } else if (!http::concerns_only_a_connection(field.name) && !is("expect")) {
    add(field.name, field.value);
  }
}

void WireHead::add(std::string_view name, std::string_view value) {
  lines_.append(name).append(": ").append(value).append("\r\n");
}

void WireHead::add_unless_set(const ClientRequest& request, std::string_view name, std::string_view value) {
  if (!request.headers().contains(name)) add(name, value);
}

}  // namespace sluice::detail
