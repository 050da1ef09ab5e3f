#pragma once

#include <sluice/web/filters/stock_filter.hpp>
#include <sluice/web/handler_parameter.hpp>

#include <chrono>
#include <optional>
#include <string>

namespace sluice {

/// Where to look for a credential. The first that a request has is the one checked.
struct AuthenticationOptions {
  bool bearer = true;
  bool basic = false;
  /// The names of a cookie and of a query parameter that hold a token, for EventSource, which cannot send headers.
  /// The query parameter counts only for GET and HEAD.
  std::string cookie;
  std::string query;
  std::string realm = "api";
};

struct Credential {
  enum class Kind { bearer, basic, cookie, query };

  Kind kind;
  /// Empty unless the kind is basic.
  std::string user;
  /// The token or password.
  std::string secret;
};

/// A handler parameter: what `authenticate`'s check made of the request's credential.
template <class T>
struct Principal : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;

  /// Its name among the request's attributes.
  static constexpr std::string_view attribute = "principal";
};

template <class T>
struct HandlerParameter<Principal<T>> {
  static Extracted<Principal<T>> extract(const ServerRequest& request) {
    if (const T* value = request.attribute<T>(Principal<T>::attribute)) return Principal<T>(*value);
    return Error(IllegalStateError("this handler takes a Principal, but no authenticate() filter is around it"));
  }
};

namespace detail {

/// A request with its principal, and how long that stays valid.
struct Admission {
  ServerRequest request;
  std::optional<std::chrono::duration<double>> valid_for;
};

StockFilter authentication_filter(AuthenticationOptions options,
                                  Function<Source(const ServerRequest&, Credential&)> admit);

template <class Time>
std::optional<std::chrono::duration<double>> time_until(const Time& expiry) {
  if constexpr (is_instance_of<Time, std::optional>) {
    return expiry ? time_until(*expiry) : std::nullopt;
  } else {
    return std::chrono::duration<double>(expiry.time_since_epoch()) - Time::clock::now().time_since_epoch();
  }
}

}  // namespace detail

/// Lets a request through only if `check(credential)`, a Mono, gives a principal; otherwise answers 401.
/// If the principal has a member `expires_at`, a time point or an optional one, a streamed response ends then.
template <class F>
StockFilter authenticate(AuthenticationOptions options, F check) {
  using Result = detail::ResultWith<F, Credential>;
  static_assert(detail::IsMono<Result>, "authenticate's check must return a Mono of the principal, empty to refuse");
  using T = typename Result::value_type;
  return detail::authentication_filter(
      std::move(options), [check = std::move(check)](const ServerRequest& request, Credential& credential) {
        return detail::lend_to(check, credential)
            .map([request](T principal) {
              std::optional<std::chrono::duration<double>> valid_for;
              if constexpr (requires { principal.expires_at; }) valid_for = detail::time_until(principal.expires_at);
              return detail::Admission{
                  request.with_attribute(std::string(Principal<T>::attribute), std::move(principal)), valid_for};
            })
            .source();
      });
}

}  // namespace sluice
