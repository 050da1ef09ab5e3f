#include <sluice/web/router.hpp>

namespace sluice {

RouterFunction& RouterFunction::nest(std::string prefix, RouterFunction routes) {
  routes.prefix_ = std::move(prefix);
  nested_.push_back(std::move(routes));
  return *this;
}

RouterFunction& RouterFunction::add(detail::RouteSpec spec) {
  routes_.push_back(std::move(spec));
  return *this;
}

}  // namespace sluice
