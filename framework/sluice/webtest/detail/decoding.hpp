#pragma once

#include <sluice/http/body/decode.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/server_sent_event.hpp>
#include <sluice/reactive/flux.hpp>
#include <sluice/test/detail/namespace.hpp>

// How a response's bytes become the type that a test asks for.
namespace sluice::test::detail {

/// Puts a decoder after a body's chunks.
using Decoding = Function<Source(Source chunks)>;

/// Keeps a test that collects an endless body from using all memory.
inline constexpr http::DecodeLimits body_limits{.max_element = std::size_t{256} * 1024 * 1024};

template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view>;

template <class T>
T read_text_or_json(std::string text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else {
    return json::parse<T>(text).value();
  }
}

/// An event stream's frames, apart from the end mark and those that are only a comment, or with `only_data`, those
/// that have no data. A `failure` event becomes its error.
Flux<ServerSentEvent<std::string>> decode_events(Source chunks, bool only_data, Where where);

template <class T>
bool can_decode(std::string_view type) {
  if (std::is_same_v<T, DataBuffer> || media::is(type, media::event_stream)) return true;
  if (is_instance_of<T, ServerSentEvent> || media::is(type, media::problem_json)) return false;
  return std::is_same_v<T, std::string> || http::has_json_elements(type);
}

template <class T>
Source decode(Source chunks, std::string_view type, Where where) {
  using Frame = ServerSentEvent<std::string>;
  if constexpr (is_instance_of<T, ServerSentEvent>) {
    const auto with_typed_data = [](Frame frame) {
      using Data = typename decltype(T::data)::value_type;
      T event{{}, std::move(frame.id), std::move(frame.event), frame.retry, std::move(frame.comment)};
      // An event that has only a name is sent with empty data.
      if (frame.data && (std::is_same_v<Data, std::string> || !frame.data->empty())) {
        event.data = read_text_or_json<Data>(*std::move(frame.data));
      }
      return event;
    };
    return decode_events(std::move(chunks), false, where).map(with_typed_data, where).source();
  } else {
    if constexpr (!std::is_same_v<T, DataBuffer>) {
      if (media::is(type, media::event_stream)) {
        const auto data = [](Frame frame) { return read_text_or_json<T>(*std::move(frame.data)); };
        return decode_events(std::move(chunks), true, where).map(data, where).source();
      }
    }
    return http::decode_body<T>({"body_to_flux", where}, std::move(chunks), type, body_limits);
  }
}

}  // namespace sluice::test::detail
