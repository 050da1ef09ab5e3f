#pragma once

#include <sluice/client/detail/reconnecting.hpp>
#include <sluice/reactive/mono_sources.hpp>

namespace sluice {

/// Predicates for `on_status`.
struct HttpStatus {
  static constexpr bool is_4xx_client_error(int status) noexcept { return status >= 400 && status < 500; }
  static constexpr bool is_5xx_server_error(int status) noexcept { return status >= 500; }
  static constexpr bool is_error(int status) noexcept { return status >= 400; }
};

/// What to make of the response. A 4xx or 5xx fails with WebClientResponseException, unless `on_status` takes it.
/// The request is sent afresh at each subscription.
class [[nodiscard]] ResponseSpec {
  using Where = detail::Where;

 public:
  /// For a status that `matches`, fails with what `respond(response)` gives: an exception, or a Mono of one.
  /// If that Mono is empty, the body is read as a success's. The first rule that matches applies.
  template <class F>
  ResponseSpec& on_status(detail::Function<bool(int)> matches, F respond, Where where = Where::current()) {
    auto to_failure = [respond = std::move(respond), where](const ClientResponse& response) {
      if constexpr (detail::IsMono<detail::ResultOf<F, const ClientResponse&>>) {
        return raise(mono::just(response, where).flat_map(respond, where), where).source();
      } else {
        return detail::error_source({"on_status", where}, detail::call(respond, response));
      }
    };
    rules_.push_back({std::move(matches), std::move(to_failure)});
    return *this;
  }
  template <class F>
  ResponseSpec& on_status(int status, F respond, Where where = Where::current()) {
    return on_status([status](int actual) { return actual == status; }, std::move(respond), where);
  }

  /// Has `body_to_flux` read an event stream as a browser does: when it ends or breaks, the request is sent again
  /// with `Last-Event-ID`, until the server answers 204.
  ResponseSpec& reconnect(const Reconnect& policy = {});

  // These are ClientResponse's.

  template <class T>
  Mono<T> body_to_mono(Where where = Where::current()) const {
    return Mono<T>(read_one({"body_to_mono", where}, [where](const ClientResponse& response) {
      return response.body_to_mono<T>(where).source();
    }));
  }

  template <class T>
  Flux<T> body_to_flux(Where where = Where::current()) const {
    const detail::Site site{"body_to_flux", where};
    if constexpr (!std::is_same_v<T, DataBuffer>) {
      if (reconnect_)
        return Flux<T>(detail::reconnecting(site, asking_for_events(), rules_, *reconnect_, &http::read_events<T>));
    }
    return Flux<T>(read_many(site, detail::is_instance_of<T, ServerSentEvent>, [where](const ClientResponse& response) {
      return response.body_to_flux<T>(where).source();
    }));
  }

  template <class T>
  Mono<HttpEntity<T>> to_entity(Where where = Where::current()) const {
    return Mono<HttpEntity<T>>(read_one({"to_entity", where}, [where](const ClientResponse& response) {
      return response.to_entity<T>(where).source();
    }));
  }

  Mono<HttpEntity<void>> to_bodiless_entity(Where where = Where::current()) const;

 private:
  friend class RequestSpec;

  explicit ResponseSpec(detail::Ref<const detail::PreparedCall> call) noexcept : call_(std::move(call)) {}

  template <class E>
  static Mono<void> raise(Mono<E> failure, Where where) {
    if constexpr (std::is_void_v<E>) {
      return failure;
    } else {
      return failure.flat_map([where](E error) { return mono::error<void>(std::move(error), where); }, where);
    }
  }

  detail::Ref<const detail::PreparedCall> asking_for_events() const;
  detail::Function<detail::Source(detail::Item)> checked(detail::Site site, detail::ResponseReader read) const;
  detail::Source read_one(detail::Site site, detail::ResponseReader read) const;
  detail::Source read_many(detail::Site site, bool wants_events, detail::ResponseReader read) const;

  detail::Ref<const detail::PreparedCall> call_;
  std::vector<detail::StatusRule> rules_;
  std::optional<Reconnect> reconnect_;
};

}  // namespace sluice
