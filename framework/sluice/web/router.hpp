#pragma once

#include <sluice/web/detail/to_handler.hpp>

#include <string>
#include <vector>

namespace sluice {

namespace detail {

struct RouteSpec {
  HttpMethod method;
  std::string pattern;
  HandlerFunction handler;
  Where where;
};

class RouteTable;

}  // namespace detail

/// Routes, and the filters around them. The order of routes does not matter: a literal segment beats a variable.
/// Empty segments do not count, so `/a/`, `/a` and `//a` are one path.
class RouterFunction {
  using Where = detail::Where;

 public:
  /// Adds a route. GET also answers HEAD, and OPTIONS is answered for every path, unless they have routes of their own.
  template <class F>
  RouterFunction& route(HttpMethod method, std::string pattern, F handler, Where where = Where::current()) {
    return add({method, std::move(pattern), detail::to_handler(std::move(handler)), where});
  }

  template <class F>
  RouterFunction& GET(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::GET, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& HEAD(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::HEAD, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& POST(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::POST, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& PUT(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::PUT, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& PATCH(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::PATCH, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& DELETE(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::DELETE, std::move(pattern), std::move(handler), where);
  }
  template <class F>
  RouterFunction& OPTIONS(std::string pattern, F handler, Where where = Where::current()) {
    return route(HttpMethod::OPTIONS, std::move(pattern), std::move(handler), where);
  }

  /// Adds another router's routes under `prefix`. Its filters stay with them, inside this router's.
  RouterFunction& nest(std::string prefix, RouterFunction routes);
  RouterFunction& add(RouterFunction routes) { return nest("", std::move(routes)); }

  /// Puts `around(request, next)` around all of this router's routes, the first filter outermost.
  /// The filters of the router that is served also see requests that match no route.
  template <class F>
  RouterFunction& filter(F around) {
    filters_.push_back(detail::to_filter(std::move(around)));
    return *this;
  }

 private:
  friend class detail::RouteTable;

  RouterFunction& add(detail::RouteSpec spec);

  std::string prefix_;
  std::vector<detail::RouteSpec> routes_;
  std::vector<RouterFunction> nested_;
  std::vector<FilterFunction> filters_;
};

/// An empty router, to add routes to.
inline RouterFunction route() { return {}; }

}  // namespace sluice
