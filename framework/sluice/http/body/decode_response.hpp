#pragma once

#include <sluice/http/body/decode.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/server_sent_event.hpp>
#include <sluice/http/status.hpp>
#include <sluice/reactive/detail/traits.hpp>

// How a response's chunks become elements. Unlike a request's body, it may be an event stream.
namespace sluice::http {

using EventFrame = ServerSentEvent<std::string>;

/// The `failure` event with which a Sluice server ends a stream that has failed.
struct FailureEvent : ResponseStatusException {
  FailureEvent(int code, const std::string& detail, std::string problem)
      : ResponseStatusException(code, detail), document(std::move(problem)) {}

  std::string document;
};

/// Every EventFrame of an event stream. An unfinished last event is dropped, or fails with `if_cut`.
detail::Source split_events(detail::Site site, detail::Source chunks, const DecodeLimits& limits,
                            const std::optional<Error>& if_cut = {});

/// Passes over frames that are only a comment or the end mark, and fails at a FailureEvent.
class EventStage : public detail::Operator {
 public:
  EventStage(detail::Receiver& down, json::ReadOptions options) noexcept : Operator(down), options_(options) {}

  void on_next(detail::Item item) noexcept final;

 protected:
  /// Returns false if the frame gives no element. It may throw.
  virtual bool emit_element(EventFrame& frame) = 0;

  /// Lends `use` the frame's data as a `T`, and returns false if there is none. An event that has only a name is sent
  /// with empty data, which is a value only as text.
  template <class T, class Use>
  bool with_data(EventFrame& frame, Use use) const {
    if (!frame.data) return false;
    if constexpr (std::is_same_v<T, std::string>) {
      use(*frame.data);
    } else {
      if (frame.data->empty()) return false;
      json::Result<T> parsed = json::parse<T>(*frame.data, options_);
      use(parsed.value());
    }
    return true;
  }

 private:
  const json::ReadOptions options_;
};

template <class T>
class TypedEventStage final : public EventStage {
 public:
  using EventStage::EventStage;

 private:
  bool emit_element(EventFrame& frame) override {
    if constexpr (detail::is_instance_of<T, ServerSentEvent>) {
      using Data = typename decltype(T::data)::value_type;
      T event{std::nullopt, std::move(frame.id), std::move(frame.event), frame.retry, std::move(frame.comment)};
      with_data<Data>(frame, [&event](Data& data) { event.data.emplace(std::move(data)); });
      emit(detail::Item::of(event));
      return true;
    } else {
      return with_data<T>(frame, [this](T& element) { emit(detail::Item::of(element)); });
    }
  }
};

/// Each frame's data as a `T`, or as a ServerSentEvent with the other fields. Bad data fails with a json::ParseError.
template <class T>
detail::Source read_events(detail::Site site, detail::Source frames, const DecodeLimits& limits) {
  return detail::make_operator<TypedEventStage<T>>(site, std::move(frames),
                                                   json::ReadOptions{.max_depth = limits.max_json_depth});
}

/// `decode_body`, or `read_events` if the type or `T` calls for that.
template <class T>
detail::Source decode_response(detail::Site site, detail::Source chunks, std::string_view type,
                               const DecodeLimits& limits, const std::optional<Error>& if_cut = {}) {
  constexpr bool is_event = detail::is_instance_of<T, ServerSentEvent>;
  if constexpr (!is_event && !std::is_same_v<T, DataBuffer>) {
    if (!media::is(type, media::event_stream)) return decode_body<T>(site, std::move(chunks), type, limits);
  }
  if constexpr (std::is_same_v<T, DataBuffer>) {
    return decode_bytes(site, std::move(chunks));
  } else {
    return read_events<T>(site, split_events(site, std::move(chunks), limits, if_cut), limits);
  }
}

}  // namespace sluice::http
