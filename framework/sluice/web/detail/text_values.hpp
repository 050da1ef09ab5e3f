#pragma once

#include <sluice/web/detail/signature.hpp>
#include <sluice/web/server_request.hpp>
#include <sluice/web/validation.hpp>

// From the text in a path, a query, a header, a cookie or a form to typed values.
namespace sluice::detail {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// The decoded values under one name, in order. It allocates only to decode a long one.
class TextValues {
 public:
  using Place = ParameterInfo::Place;

  TextValues(const ServerRequest& request, Place place, std::string_view name) noexcept
      : request_(&request), place_(place), name_(name) {}
  TextValues(const NamedTexts& pairs, std::string_view name) noexcept : pairs_(&pairs), name_(name) {}

  std::string_view name() const noexcept { return name_; }

  /// Valid until the next call.
  std::optional<std::string_view> next();
  /// The same, with each value taken apart at its commas: a header's always, any other unless it is text.
  std::optional<std::string_view> next_in_list(bool is_text);

  void report_missing(const std::string& expectation, FieldErrors& errors) const;

 private:
  std::optional<std::string_view> next_in_query();
  std::optional<std::string_view> next_in_headers();
  std::optional<std::string_view> next_in_pairs();

  const ServerRequest* request_ = nullptr;
  const NamedTexts* pairs_ = nullptr;
  Place place_ = Place::form;
  std::string_view name_;
  /// How many bytes, pairs or single values have been gone through.
  std::size_t position_ = 0;
  std::string_view list_;
  std::string decoded_;
};

/// Reads a TextValue, or an optional or a vector of one. An empty value, as a blank form field sends, counts as
/// absent unless it is a string. An absent one leaves `target` alone.
template <class T>
void read_text(TextValues& values, T& target, bool required, FieldErrors& errors) {
  if constexpr (is_instance_of<T, std::vector>) {
    using Value = typename T::value_type;
    T found;
    while (const auto text = values.next_in_list(std::is_same_v<Value, std::string>)) {
      std::optional<Value> value = parse_text<Value>(*text);
      if (!value) return errors.add(values.name(), expectation<Value>());
      found.push_back(*std::move(value));
    }
    if (!found.empty()) target = std::move(found);
  } else {
    using Value = typename Unwrapped<T>::type;
    const std::optional<std::string_view> text = values.next();
    if (!text || (text->empty() && !std::is_same_v<Value, std::string>)) {
      if (required && std::is_same_v<T, Value>) values.report_missing(expectation<Value>(), errors);
    } else if (std::optional<Value> value = parse_text<Value>(*text)) {
      Value& parsed = *value;
      target = std::move(parsed);
    } else {
      errors.add(values.name(), expectation<Value>());
    }
  }
}

/// Reads a struct's members by their JSON names, and checks its rules. `values_of(name)` gives TextValues.
template <class T, class ValuesOf>
void read_text_fields(T& object, const ValuesOf& values_of, FieldErrors& errors) {
  static_assert(json::Record<T>, "QueryParams and Form take a struct; for one query value use Query<\"name\", T>");
  const auto read_member = [&]<std::size_t I, class M>(std::integral_constant<std::size_t, I>, M& member) {
    constexpr json::Field field = json::fields<T>[I];
    if constexpr (!field.ignored) {
      TextValues values = values_of(field.name);
      // A browser sends nothing for a box that is not ticked.
      read_text(values, member, !field.may_be_missing && !std::is_same_v<M, bool>, errors);
    }
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    json::apply_fields(
        object, [&](auto&... members) { (read_member(std::integral_constant<std::size_t, I>{}, members), ...); });
  }(std::make_index_sequence<json::fields<T>.size()>{});
  const FieldErrors unread = errors;
  check_value(object, errors, &unread);
}

}  // namespace sluice::detail
