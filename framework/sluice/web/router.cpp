#include <sluice/web/router.hpp>

namespace sluice {

// These are compiled here once, instead of in every program.
RouterFunction::RouterFunction() = default;
RouterFunction::RouterFunction(const RouterFunction& other) = default;
RouterFunction::RouterFunction(RouterFunction&& other) noexcept = default;
RouterFunction::~RouterFunction() = default;

RouterFunction& RouterFunction::operator=(RouterFunction other) noexcept {
  parts_ = std::move(other.parts_);
  return *this;
}

RouterFunction& RouterFunction::GET(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::GET, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::HEAD(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::HEAD, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::POST(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::POST, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::PUT(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::PUT, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::PATCH(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::PATCH, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::DELETE(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::DELETE, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::OPTIONS(std::string_view pattern, RouteHandler handler, Where where) {
  return route(HttpMethod::OPTIONS, pattern, std::move(handler), where);
}

RouterFunction& RouterFunction::GET(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                    Where where) {
  return add_route(HttpMethod::GET, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::HEAD(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                     Where where) {
  return add_route(HttpMethod::HEAD, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::POST(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                     Where where) {
  return add_route(HttpMethod::POST, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::PUT(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                    Where where) {
  return add_route(HttpMethod::PUT, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::PATCH(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                      Where where) {
  return add_route(HttpMethod::PATCH, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::DELETE(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                       Where where) {
  return add_route(HttpMethod::DELETE, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::OPTIONS(std::string_view pattern, const RequestPredicate& when, RouteHandler handler,
                                        Where where) {
  return add_route(HttpMethod::OPTIONS, pattern, &when, std::move(handler), where);
}

RouterFunction& RouterFunction::route(HttpMethod method, std::string_view pattern, RouteHandler handler, Where where) {
  return add_route(method, pattern, nullptr, std::move(handler), where);
}

RouterFunction& RouterFunction::route(const RequestPredicate& when, RouteHandler handler, Where where) {
  parts_.routes.push_back({when, std::move(handler), {"route", where}});
  return *this;
}

RouterFunction& RouterFunction::produces(std::string_view type) {
  HttpHeaders().add("Content-Type", type);  // throws now for what could not be sent later
  last_route("produces").produces.emplace_back(type);
  return *this;
}

RouterFunction& RouterFunction::summary(std::string text) {
  last_route("summary").summary = std::move(text);
  return *this;
}

RouterFunction& RouterFunction::nest(std::string_view prefix, RouterFunction routes, Where where) {
  return nest(predicates::path(std::string(prefix)), std::move(routes), where);
}

RouterFunction& RouterFunction::nest(const RequestPredicate& when, RouterFunction routes, Where where) {
  routes.parts_.entry = when;
  routes.parts_.entry_line = where;
  return add(std::move(routes));
}

RouterFunction& RouterFunction::add(RouterFunction routes) {
  parts_.nested.push_back(std::move(routes));
  return *this;
}

RouterFunction& RouterFunction::add_route(HttpMethod method, std::string_view pattern, const RequestPredicate* when,
                                          detail::DescribedHandler handler, Where where) {
  const RequestPredicate target = predicates::method(method) && predicates::path(std::string(pattern));
  const char* verb = name(method).data();  // a literal, so it is terminated
  parts_.routes.push_back({when != nullptr ? target && *when : target, std::move(handler), detail::Site{verb, where},
                           std::string(pattern)});
  return *this;
}

RouterFunction& RouterFunction::add_filter(FilterFunction filter, int precedence) {
  parts_.filters.push_back({std::move(filter), precedence});
  return *this;
}

RouterFunction& RouterFunction::add_error_handler(detail::ErrorHandler handler) {
  parts_.error_handlers.push_back(std::move(handler));
  return *this;
}

detail::RouteSpec& RouterFunction::last_route(const char* caller) {
  if (parts_.routes.empty())
    throw std::invalid_argument(std::string(caller) + " must follow the route that it is about");
  return parts_.routes.back();
}

}  // namespace sluice
