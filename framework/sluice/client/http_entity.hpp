#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/reactive/detail/traits.hpp>

#include <optional>

namespace sluice {

/// A whole response. An `HttpEntity<void>` never has a body.
template <class T>
struct HttpEntity {
  int status;
  HttpHeaders headers;
  /// Nothing if it was empty.
  std::optional<detail::Element<T>> body;
};

}  // namespace sluice
