#pragma once

#include <sluice/web/detail/json_schemas.hpp>
#include <sluice/web/detail/route_list.hpp>

namespace sluice::detail {

/// A route as an OpenAPI Operation Object. `names` has the document's name for each segment of its pattern.
/// Errors refer to the response component `Problem`.
json::Value describe_operation(const ListedRoute& route, const std::vector<std::string>& names, JsonSchemas& schemas);

/// OpenAPI has one operation for a path and a method, so routes that only a condition tells apart share it.
void merge_operation(json::Value& operation, const json::Value& other);

}  // namespace sluice::detail
