#pragma once

#include <sluice/web/detail/text_values.hpp>
#include <sluice/web/handler_parameter.hpp>

// Handler parameters from a request's head. A value is a string, a number, a bool, an enum or a time point.
// One that is missing or bad is a 400, unless its type is a std::optional, or a std::vector that takes them all.
namespace sluice {

/// The pattern's `{name}`, decoded.
template <ParameterName Name, class T = std::string>
struct Path : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

template <ParameterName Name, class T = std::string>
struct Query : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

template <ParameterName Name, class T = std::string>
struct Header : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

template <ParameterName Name, class T = std::string>
struct Cookie : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

/// The whole query as a struct, with its rules checked.
template <class T>
struct QueryParams : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

/// What a filter has passed on with `with_attribute`. If none has, that is a 500, unless `T` is a std::optional.
template <ParameterName Name, class T = std::string>
struct Attribute : ParameterValue<T> {
  using ParameterValue<T>::ParameterValue;
};

namespace detail {

template <class P, class T, ParameterName Name, ParameterInfo::Place Place>
struct NamedText {
  static constexpr ParameterInfo info{Place, Name.view(), &schema_of<T>};

  static Extracted<P> extract(const ServerRequest& request) {
    TextValues values(request, Place, info.name);
    FieldErrors errors;
    T value{};
    read_text(values, value, true, errors);
    if (!errors.empty()) return errors.take_error();
    return P(std::move(value));
  }
};

}  // namespace detail

template <ParameterName Name, class T>
struct HandlerParameter<Path<Name, T>> : detail::NamedText<Path<Name, T>, T, Name, detail::ParameterInfo::Place::path> {
};

template <ParameterName Name, class T>
struct HandlerParameter<Query<Name, T>>
    : detail::NamedText<Query<Name, T>, T, Name, detail::ParameterInfo::Place::query> {};

template <ParameterName Name, class T>
struct HandlerParameter<Header<Name, T>>
    : detail::NamedText<Header<Name, T>, T, Name, detail::ParameterInfo::Place::header> {};

template <ParameterName Name, class T>
struct HandlerParameter<Cookie<Name, T>>
    : detail::NamedText<Cookie<Name, T>, T, Name, detail::ParameterInfo::Place::cookie> {};

template <class T>
struct HandlerParameter<QueryParams<T>> {
  using Place = detail::ParameterInfo::Place;
  static constexpr detail::ParameterInfo info{Place::query_struct, {}, &detail::schema_of<T>};

  static Extracted<QueryParams<T>> extract(const ServerRequest& request) {
    const auto values_of = [&](std::string_view name) { return detail::TextValues(request, Place::query, name); };
    detail::FieldErrors errors;
    T object{};
    detail::read_text_fields(object, values_of, errors);
    if (!errors.empty()) return errors.take_error();
    return QueryParams<T>(std::move(object));
  }
};

template <ParameterName Name, class T>
struct HandlerParameter<Attribute<Name, T>> {
  static Extracted<Attribute<Name, T>> extract(const ServerRequest& request) {
    const auto* value = request.attribute<typename detail::Unwrapped<T>::type>(Name.view());
    if (value != nullptr) return Attribute<Name, T>(*value);
    if constexpr (json::detail::is_optional<T>) {
      return Attribute<Name, T>(std::nullopt);
    } else {
      return IllegalStateError("no filter has set the request attribute " + http::in_quotes(Name.view()));
    }
  }
};

}  // namespace sluice
