#pragma once

#include <sluice/http/status.hpp>
#include <sluice/web/detail/signature.hpp>
#include <sluice/web/response_entity.hpp>

namespace sluice::detail {

template <class T>
concept IsPublisher = requires(T result) { flux::from(result); };

/// The one place where whatever a handler gives becomes a response.
template <class T>
Mono<ServerResponse> to_response(T result) {
  if constexpr (std::is_convertible_v<T, Mono<ServerResponse>>) {
    return result;
  } else if constexpr (std::is_same_v<T, ServerResponse>) {
    return {{"handler"}, std::move(result)};
  } else if constexpr (std::is_base_of_v<ResponseStatusException, T>) {
    return mono::error(std::move(result));
  } else if constexpr (is_instance_of<T, ResponseEntity>) {
    return std::move(result).to_response();
  } else if constexpr (std::is_same_v<T, Mono<void>>) {
    return ServerResponse::no_content().body(std::move(result));
  } else if constexpr (IsMono<T>) {
    using Value = typename T::value_type;
    if (Value* ready = result.state().ready_value()) return to_response(std::move(*ready));
    return std::move(result).flat_map([](Value value) { return to_response(std::move(value)); }, Where());
  } else if constexpr (is_instance_of<T, std::optional>) {
    if (!result) return mono::error(nothing_found());
    return to_response(*std::move(result));
  } else if constexpr (IsPublisher<T>) {
    return to_response(flux::from(std::move(result)));
  } else {
    ServerResponse response = ServerResponse::ok();
    if constexpr (IsFlux<T>) {
      return response.body(std::move(result));
    } else {
      response.set_value(std::move(result));
      return {{"handler"}, std::move(response)};
    }
  }
}

/// What `to_response` makes of a `T`, as far as its type tells.
template <class T>
consteval ResultInfo describe_result() {
  using Kind = ResultInfo::Kind;
  if constexpr (std::is_void_v<T> || std::is_same_v<T, Mono<void>>) {
    return {Kind::nothing};
  } else if constexpr (requires { typename T::event_type; }) {
    return {Kind::events, &schema_of<typename T::event_type>};
  } else if constexpr (std::is_convertible_v<T, Mono<ServerResponse>> || std::is_same_v<T, ServerResponse> ||
                       std::is_base_of_v<ResponseStatusException, T>) {
    return {};
  } else if constexpr (is_instance_of<T, ResponseEntity>) {
    ResultInfo body = describe_result<typename std::remove_cvref_t<decltype(std::declval<T>().body())>::value_type>();
    body.sets_status = true;
    return body;
  } else if constexpr (IsMono<T> || is_instance_of<T, std::optional>) {
    ResultInfo value = describe_result<typename T::value_type>();
    value.may_be_absent = true;
    return value;
  } else if constexpr (IsFlux<T>) {
    using Value = typename T::value_type;
    if constexpr (is_instance_of<Value, ServerSentEvent>) {
      return {Kind::events, &schema_of<typename decltype(Value::data)::value_type>};
    } else {
      return {Kind::stream, &schema_of<Value>};
    }
  } else if constexpr (IsPublisher<T>) {
    return describe_result<decltype(flux::from(std::declval<T>()))>();
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return {Kind::text};
  } else {
    return {Kind::value, &schema_of<T>};
  }
}

/// Turns the result of `call()`, or what it throws, into a response.
template <class Call>
Mono<ServerResponse> call_for_response(const Call& call) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return ServerResponse::no_content().build();
    } else {
      return to_response(call());
    }
  } catch (...) {
    return mono::error(Error::current());
  }
}

}  // namespace sluice::detail
