#pragma once

#include <sluice/web/detail/to_response.hpp>
#include <sluice/web/detail/user_function.hpp>
#include <sluice/web/handler.hpp>

// From the functions that `filter`, `before`, `after` and `on_error` take to the forms that a router keeps.
namespace sluice::detail {

template <class F>
FilterFunction to_filter(F filter) {
  constexpr bool fits = takes<F, const ServerRequest&, const HandlerFunction&>();
  static_assert(std::is_invocable_v<F&, const ServerRequest&, const HandlerFunction&>,
                "a filter takes a ServerRequest and a HandlerFunction");
  if constexpr (fits) {
    static_assert(!std::is_void_v<std::invoke_result_t<F&, const ServerRequest&, const HandlerFunction&>>,
                  "a filter must return a response, its own or that of next(request)");
    return [kept = keep_function(std::move(filter))](const ServerRequest& request, const HandlerFunction& next) {
      return call_for_response([&]() -> decltype(auto) {
        return kept->template call<const ServerRequest&, const HandlerFunction&>(request, next);
      });
    };
  } else {
    return {};
  }
}

FilterFunction before_filter(Function<Mono<ServerRequest>(const ServerRequest&)> change);

template <class F>
FilterFunction to_before_filter(F change) {
  static_assert(takes<F, const ServerRequest&>(), "before's callback takes a ServerRequest");
  using Result = std::decay_t<std::invoke_result_t<F&, const ServerRequest&>>;
  static_assert(json::detail::OneOf<Result, void, ServerRequest, Mono<ServerRequest>>,
                "before's callback returns nothing, a ServerRequest or a Mono of one; to answer early use filter");
  return before_filter([kept = keep_function(std::move(change))](const ServerRequest& request) -> Mono<ServerRequest> {
    if constexpr (std::is_void_v<Result>) {
      kept->function(request);
      return mono::just(request);
    } else if constexpr (IsMono<Result>) {
      return kept->template call<const ServerRequest&>(request);
    } else {
      return mono::just(kept->function(request));
    }
  });
}

/// `change` throws nothing.
FilterFunction after_filter(Function<Mono<ServerResponse>(const ServerRequest&, ServerResponse&)> change);

template <class F>
FilterFunction to_after_filter(F change) {
  static_assert(takes<F, const ServerRequest&, ServerResponse&>(),
                "after's callback takes a ServerRequest and a ServerResponse");
  using Result = std::decay_t<std::invoke_result_t<F&, const ServerRequest&, ServerResponse&>>;
  static_assert(json::detail::OneOf<Result, void, ServerResponse, Mono<ServerResponse>>,
                "after's callback returns nothing, a ServerResponse or a Mono of one");
  return after_filter(
      [kept = keep_function(std::move(change))](const ServerRequest& request, ServerResponse& response) {
        return call_for_response([&] {
          if constexpr (std::is_void_v<Result>) {
            static_assert(
                !requires { static_cast<void (F::*)(const ServerRequest&, ServerResponse) const>(&F::operator()); } &&
                    !requires { static_cast<void (F::*)(ServerRequest, ServerResponse) const>(&F::operator()); },
                "after's callback would change only its own copy: return the response, or take a ServerResponse&");
            kept->function(request, response);
            return std::move(response);
          } else {
            return kept->template call<const ServerRequest&, ServerResponse&>(request, response);
          }
        });
      });
}

/// An `on_error` callback with its type erased.
struct ErrorHandler {
  bool (*handles)(const Error&);
  /// Throws nothing.
  Function<Mono<ServerResponse>(const Error&, const ServerRequest&)> respond;

  // Only a catch clause can tell whether one erased type derives from another.
  void (*throw_pointer)();
  bool (*catches_pointer)(void (*thrower)());
};

template <class E>
[[noreturn]] void throw_pointer_to() {
  throw static_cast<const E*>(nullptr);  // NOLINT(misc-throw-by-value-catch-by-reference): see ErrorHandler
}

template <class E>
bool catches_pointer_to(void (*thrower)()) {
  try {
    thrower();
  } catch (const E*) {  // NOLINT(misc-throw-by-value-catch-by-reference): see ErrorHandler
    return true;
  } catch (...) {
    return std::is_same_v<E, Error>;
  }
  return false;
}

/// The response for what an error handler has returned, so that it is not taken for that handler's own failure.
Mono<ServerResponse> problem_response(const ResponseStatusException& problem, const ServerRequest& request);

template <class E, class F>
ErrorHandler to_error_handler(F respond) {
  auto with_request = [respond = std::move(respond)](const Error& error, const ServerRequest& request) {
    if constexpr (takes<F, const E&, const ServerRequest&>()) {
      return respond(*error.as<E>(), request);
    } else {
      static_assert(takes<F, const E&>(), "on_error<E>'s callback takes a const E&, and may take a ServerRequest next");
      return respond(*error.as<E>());
    }
  };
  using Result = std::invoke_result_t<decltype(with_request), const Error&, const ServerRequest&>;
  constexpr ResultInfo result = describe_result<Result>();
  static_assert(result.kind == ResultInfo::Kind::unknown || result.sets_status,
                "on_error's callback must choose a status: return a ServerResponse, a ResponseEntity or a "
                "ResponseStatusException");
  auto erased = [kept = keep_function(std::move(with_request))](const Error& error, const ServerRequest& request) {
    return call_for_response([&] {
      if constexpr (std::is_base_of_v<ResponseStatusException, Result>) {
        return problem_response(kept->function(error, request), request);
      } else {
        return kept->template call<const Error&, const ServerRequest&>(error, request);
      }
    });
  };
  return {[](const Error& error) { return error.is<E>(); }, std::move(erased), &throw_pointer_to<E>,
          &catches_pointer_to<E>};
}

}  // namespace sluice::detail
