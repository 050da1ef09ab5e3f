#pragma once

#include <sluice/web/detail/to_response.hpp>
#include <sluice/web/handler.hpp>

namespace sluice::detail {

template <class F, class... Args>
consteval bool takes() {
  static_assert(std::is_invocable_v<const F&, Args...> || !std::is_invocable_v<F&, Args...>,
                "handlers and filters run on every loop at once, so they cannot be mutable");
  return std::is_invocable_v<F&, Args...>;
}

template <class F>
HandlerFunction to_handler(F handler) {
  return [handler = std::move(handler)](const ServerRequest& request) {
    if constexpr (takes<F, const ServerRequest&>()) {
      return call_for_response(handler, request);
    } else {
      static_assert(takes<F>(), "a handler takes a ServerRequest or nothing");
      return call_for_response(handler);
    }
  };
}

template <class F>
FilterFunction to_filter(F filter) {
  static_assert(takes<F, const ServerRequest&, const HandlerFunction&>(),
                "a filter takes a ServerRequest and a HandlerFunction");
  return [filter = std::move(filter)](const ServerRequest& request, const HandlerFunction& next) {
    return call_for_response(filter, request, next);
  };
}

}  // namespace sluice::detail
