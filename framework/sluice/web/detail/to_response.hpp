#pragma once

#include <sluice/web/server_response.hpp>

namespace sluice::detail {

/// The one place where whatever a handler gives becomes a response.
template <class T>
Mono<ServerResponse> to_response(T result) {
  if constexpr (std::is_convertible_v<T, Mono<ServerResponse>>) {
    return result;
  } else if constexpr (std::is_same_v<T, ServerResponse>) {
    return {{"handler"}, std::move(result)};
  } else if constexpr (std::is_same_v<T, Mono<void>>) {
    return ServerResponse::no_content().body(std::move(result));
  } else if constexpr (IsMono<T>) {
    using Value = typename T::value_type;
    if (Value* ready = result.state().ready_value()) return to_response(std::move(*ready));
    return Mono<ServerResponse>(continue_with({"handler"}, std::move(result).source(),
                                              [](Item item) { return to_response(item.take<Value>()).source(); }));
  } else if constexpr (is_instance_of<T, std::optional>) {
    if (!result) return mono::error(nothing_found());
    return to_response(*std::move(result));
  } else if constexpr (requires { flux::from(result); }) {
    return to_response(flux::from(std::move(result)));
  } else {
    return ServerResponse::ok().body(std::move(result));
  }
}

/// Calls a user's handler or filter, and turns its result, or what it throws, into a response.
template <class F, class... Args>
Mono<ServerResponse> call_for_response(const F& function, Args&&... args) noexcept {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<const F&, Args...>>) {
      function(std::forward<Args>(args)...);
      return ServerResponse::no_content().build();
    } else {
      return to_response(function(std::forward<Args>(args)...));
    }
  } catch (...) {
    return mono::error(Error::current());
  }
}

}  // namespace sluice::detail
