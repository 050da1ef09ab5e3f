#pragma once

#include <string>

namespace sluice {

class RouterFunction;

/// What an OpenAPI document says about the service as a whole.
struct ApiInfo {
  std::string title = "API";
  std::string version = "1.0.0";
  std::string description;
};

/// The OpenAPI 3.1 document for these routes, as JSON. `RouterFunction::openapi` serves it.
/// Throws std::invalid_argument for a bad route.
std::string openapi_document(const RouterFunction& routes, const ApiInfo& info = {});

}  // namespace sluice
