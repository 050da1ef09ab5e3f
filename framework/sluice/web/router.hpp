#pragma once

#include <sluice/web/body_parameters.hpp>
#include <sluice/web/detail/to_filter.hpp>
#include <sluice/web/detail/to_handler.hpp>
#include <sluice/web/openapi.hpp>
#include <sluice/web/parameters.hpp>
#include <sluice/web/request_predicate.hpp>

#include <string>
#include <vector>

namespace sluice {

/// What a route calls: any function whose parameters are a ServerRequest or typed ones,
/// or `{&Controller::method, controller}`, where `controller` is an object to copy or a pointer to one.
struct RouteHandler : detail::DescribedHandler {
  template <class F>
  RouteHandler(F handler) : DescribedHandler(detail::to_handler(std::move(handler))) {}

  template <class Method, class Object>
    requires std::is_member_function_pointer_v<Method>
  RouteHandler(Method method, Object controller) : RouteHandler(detail::bind_method(method, std::move(controller))) {}
};

namespace detail {

struct RouteSpec {
  RequestPredicate predicate;
  DescribedHandler handler;
  Site site;
  /// As it was written, for messages.
  std::string pattern;
  std::vector<std::string> produces;
  std::string summary;
  /// For a route that describes the others: makes its handler from the router that is served.
  Function<HandlerFunction(const RouterFunction&)> handler_for;
};

struct RankedFilter {
  FilterFunction around;
  int precedence;
};

struct RouterParts {
  /// What the router that this one is nested in asks of requests, and on which line.
  std::optional<RequestPredicate> entry;
  Where entry_line;
  std::vector<RouteSpec> routes;
  std::vector<RouterFunction> nested;
  std::vector<RankedFilter> filters;
  std::vector<ErrorHandler> error_handlers;
};

}  // namespace detail

/// Routes, and the filters around them. The most specific route wins, whatever their order.
/// Empty segments do not count, so `/a/`, `/a` and `//a` are one path.
class RouterFunction {
  using Where = detail::Where;

 public:
  RouterFunction();
  RouterFunction(const RouterFunction& other);
  RouterFunction(RouterFunction&& other) noexcept;
  RouterFunction& operator=(RouterFunction other) noexcept;
  ~RouterFunction();

  // Routes. GET also answers HEAD, and OPTIONS is answered for every path, unless they have routes of their own.

  RouterFunction& GET(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& HEAD(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& POST(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& PUT(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& PATCH(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& DELETE(std::string_view pattern, RouteHandler handler, Where where = Where::current());
  RouterFunction& OPTIONS(std::string_view pattern, RouteHandler handler, Where where = Where::current());

  // The same, for the requests that also satisfy `when`.

  RouterFunction& GET(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                      Where where = Where::current());
  RouterFunction& HEAD(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                       Where where = Where::current());
  RouterFunction& POST(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                       Where where = Where::current());
  RouterFunction& PUT(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                      Where where = Where::current());
  RouterFunction& PATCH(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                        Where where = Where::current());
  RouterFunction& DELETE(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                         Where where = Where::current());
  RouterFunction& OPTIONS(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                          Where where = Where::current());

  RouterFunction& route(HttpMethod method, std::string_view pattern, RouteHandler handler,
                        Where where = Where::current());
  /// A route for any method and path that `when` allows.
  RouterFunction& route(const RequestPredicate& when, RouteHandler handler, Where where = Where::current());

  /// Says that the route just added answers with this type; call it again for each other type. Accept must allow
  /// one of them (or else 406), and that one is set on a successful response that has no type of its own.
  RouterFunction& produces(std::string_view type);
  /// A line about the route just added, for OpenAPI.
  RouterFunction& summary(std::string text);

  /// Serves the OpenAPI document of the whole server.
  RouterFunction& openapi(std::string_view pattern = "/openapi.json", ApiInfo info = {},
                          Where where = Where::current());

  // Other routers. Their filters and error handlers stay with them, inside this router's.

  RouterFunction& nest(std::string_view prefix, RouterFunction routes, Where where = Where::current());
  RouterFunction& nest(const RequestPredicate& when, RouterFunction routes, Where where = Where::current());
  RouterFunction& add(RouterFunction routes);

  // Filters go around all of this router's routes, the first outermost.
  // Those of the router that is served also see requests that match no route.

  /// `around(request, next)` answers by itself, or calls `next` and may change what comes back.
  /// If it has a member `int precedence`, it goes outside all with a higher one, in any router. The default is 0.
  template <class F>
  RouterFunction& filter(F around) {
    int precedence = 0;
    if constexpr (requires { around.precedence; }) precedence = around.precedence;
    return add_filter(detail::to_filter(std::move(around)), precedence);
  }

  /// `change(request)` returns the request to go on with, a Mono of it, or nothing.
  template <class F>
  RouterFunction& before(F change) {
    return add_filter(detail::to_before_filter(std::move(change)));
  }

  /// `change(request, response)` returns the response to send or a Mono of it, or edits a `ServerResponse&`.
  /// It also sees the response for an error that nothing has handled.
  template <class F>
  RouterFunction& after(F change) {
    return add_filter(detail::to_after_filter(std::move(change)));
  }

  /// `respond(error)` or `respond(error, request)` answers for an `E` from this router's handlers and their filters.
  /// The most specific type wins, then the innermost router. One for a base of ResponseStatusException, or with
  /// no `E`, leaves alone those whose status is under 500.
  template <class E = Error, class F>
  RouterFunction& on_error(F respond) {
    return add_error_handler(detail::to_error_handler<E>(std::move(respond)));
  }

  // For the framework.

  const detail::RouterParts& parts() const noexcept { return parts_; }

 private:
  RouterFunction& add_route(HttpMethod method, std::string_view pattern, const RequestPredicate* when,
                            detail::DescribedHandler handler, Where where);
  RouterFunction& add_filter(FilterFunction filter, int precedence = 0);
  RouterFunction& add_error_handler(detail::ErrorHandler handler);
  detail::RouteSpec& last_route(const char* caller);

  detail::RouterParts parts_;
};

/// An empty router, to add routes to.
inline RouterFunction route() { return {}; }

}  // namespace sluice
