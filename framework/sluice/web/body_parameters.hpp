#pragma once

#include <sluice/reactive/flux.hpp>
#include <sluice/web/detail/text_values.hpp>
#include <sluice/web/handler_parameter.hpp>

// Handler parameters from a request's body. Each has its struct's rules checked.
namespace sluice {

/// The body as JSON, or its bytes for a std::string. The handler is called once it has arrived.
/// With `Body<Mono<T>>` or `Body<Flux<T>>` it is called at once, and the body is read when that is subscribed.
template <class T>
struct Body : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

/// A form's fields as a struct, whose members are read as a query's are.
template <class T>
struct Form : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

template <class T>
struct HandlerParameter<Body<T>> {
  static constexpr detail::ParameterInfo info{detail::ParameterInfo::Place::body, {}, &detail::schema_of<T>};

  static Mono<T> extract(const ServerRequest& request) { return detail::validated(request.body_to_mono<T>()); }
};

template <class T>
struct HandlerParameter<Body<Mono<T>>> {
  using Reads = Body<T>;

  static Body<Mono<T>> extract(const ServerRequest& request) {
    return Body<Mono<T>>(HandlerParameter<Body<T>>::extract(request));
  }
};

template <class T>
struct HandlerParameter<Body<Flux<T>>> {
  static constexpr detail::ParameterInfo info{detail::ParameterInfo::Place::body_stream, {}, &detail::schema_of<T>};

  static Body<Flux<T>> extract(const ServerRequest& request) {
    return Body<Flux<T>>(detail::validated(request.body_to_flux<T>()));
  }
};

template <class T>
struct HandlerParameter<Form<T>> {
  static constexpr detail::ParameterInfo info{detail::ParameterInfo::Place::form, {}, &detail::schema_of<T>};

  static Mono<T> extract(const ServerRequest& request) {
    return request.form_data().flat_map([](FormData form) -> Mono<T> {
      detail::FieldErrors errors;
      T object{};
      detail::read_text_fields(
          object, [&](std::string_view name) { return detail::TextValues(form.fields, name); }, errors);
      if (!errors.empty()) return mono::error(errors.take_error());
      return mono::just(std::move(object));
    });
  }
};

}  // namespace sluice
