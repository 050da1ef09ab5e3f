#pragma once

#include <sluice/http/body/decode_response.hpp>
#include <sluice/http/query_writer.hpp>
#include <sluice/reactive/flux.hpp>
#include <sluice/test/detail/namespace.hpp>

// How a response's bytes become the type that a test asks for.
namespace sluice::test::detail {

/// Puts a decoder after a body's chunks.
using Decoding = Function<Source(Source chunks)>;

/// Keeps a test that collects an endless body from using all memory.
inline constexpr http::DecodeLimits body_limits{.max_element = std::size_t{256} * 1024 * 1024};

template <class T>
T read_text_or_json(std::string text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else {
    return json::parse<T>(text).value();
  }
}

template <class T>
bool can_decode(std::string_view type) {
  if (std::is_same_v<T, DataBuffer> || media::is(type, media::event_stream)) return true;
  if (is_instance_of<T, ServerSentEvent> || media::is(type, media::problem_json)) return false;
  return std::is_same_v<T, std::string> || http::has_json_elements(type);
}

}  // namespace sluice::test::detail
