#pragma once

#include <sluice/json/value.hpp>

#include <optional>
#include <string_view>

namespace sluice::test::detail {

struct Selection {
  /// For a path with a wildcard, an array of its matches.
  std::optional<json::Value> value;
  bool matches_anything = false;
};

/// Throws std::invalid_argument for a path that is not understood.
Selection select(const json::Value& document, std::string_view path);

}  // namespace sluice::test::detail
