#pragma once

#include <sluice/web/server_request.hpp>

namespace sluice {

/// Specialise this to let handlers take a `P`:
///
///     template <>
///     struct sluice::HandlerParameter<Tenant> {
///       static Extracted<Tenant> extract(const ServerRequest& request);
///       using Reads = Header<"X-Tenant">;  // optional: what OpenAPI is to show
///     };
///
/// `extract` returns a `P`, an `Extracted<P>`, or a `Mono<P>` that the handler then waits for (empty means 404).
/// A 400 with FieldErrors is listed with those of the other parameters. Any other error is the answer by itself.
template <class P>
struct HandlerParameter {};

/// A parameter, or the error to answer with. Returning an error costs far less than throwing it.
template <class P>
struct Extracted {
  Extracted(P parameter) : value(std::move(parameter)) {}
  template <std::convertible_to<Error> E>
  Extracted(E failure) : error(std::move(failure)) {}

  std::optional<P> value;
  std::optional<Error> error;
};

/// A base for parameters that only carry a value, which they own.
template <class T>
class ParameterValue {
 public:
  explicit ParameterValue(T value) : value_(std::move(value)) {}

  T& operator*() & noexcept { return value_; }
  const T& operator*() const& noexcept { return value_; }
  T operator*() && { return std::move(value_); }
  T* operator->() noexcept { return std::addressof(value_); }
  const T* operator->() const noexcept { return std::addressof(value_); }

 private:
  T value_;
};

/// A string literal as a template argument.
template <std::size_t Size>
struct ParameterName {
  consteval ParameterName(const char (&literal)[Size]) {
    for (std::size_t i = 0; i != Size; ++i) text[i] = literal[i];
  }
  constexpr std::string_view view() const noexcept { return {text, Size - 1}; }

  char text[Size]{};
};

template <>
struct HandlerParameter<ServerRequest> {
  static ServerRequest extract(const ServerRequest& request) noexcept { return request; }
};

}  // namespace sluice
