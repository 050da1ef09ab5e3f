#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/json/detail/failure.hpp>
#include <sluice/json/detail/node.hpp>
#include <sluice/json/enum_names.hpp>
#include <sluice/json/iso8601.hpp>

namespace sluice::json::detail {

struct IntegerRange {
  std::int64_t lowest;
  std::uint64_t highest;
};

template <class T>
inline constexpr IntegerRange range_of{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};

// Both give the integer's bits, to be cast to the type that the range came from.
bool read_integer_bits(Node node, IntegerRange range, std::uint64_t& bits, Failure& failure);
bool read_integer_key(std::string_view key, IntegerRange range, std::uint64_t& bits, Failure& failure);

bool read_scalar(Node node, double& target, Failure& failure);
bool read_scalar(Node node, float& target, Failure& failure);
bool read_scalar(Node node, bool& target, Failure& failure);
bool read_scalar(Node node, std::string& target, Failure& failure);
bool read_scalar(Node node, std::string_view& target, Failure& failure);

bool read_instant(Node node, TimeForm form, Instant& target, Failure& failure);

bool refuse_enum(std::string_view (*name_at)(std::size_t), std::size_t name_count, Failure& failure);

template <class T>
bool read_integer(Node node, T& target, Failure& failure) {
  if (node.is(Node::Tag::int64) && std::in_range<T>(node.int64())) [[likely]] {
    target = static_cast<T>(node.int64());
    return true;
  }
  std::uint64_t bits = 0;
  if (!read_integer_bits(node, range_of<T>, bits, failure)) return false;
  target = static_cast<T>(bits);
  return true;
}

template <class E>
bool read_enum(Node node, E& target, Failure& failure) {
  const std::optional<E> value = node.is(Node::Tag::string) ? enum_from_name<E>(node.string()) : std::nullopt;
  if (!value) return refuse_enum([](std::size_t i) { return enum_names<E>[i].name; }, enum_names<E>.size(), failure);
  target = *value;
  return true;
}

template <class T>
bool read_time(Node node, T& target, Failure& failure) {
  Instant instant{};
  if (!read_instant(node, time_form<T>, instant, failure)) return false;
  const std::optional<T> time = from_instant<T>(instant);
  if (!time) return failure.because("the time is out of range");
  target = *time;
  return true;
}

}  // namespace sluice::json::detail
