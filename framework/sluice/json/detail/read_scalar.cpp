#include <sluice/json/detail/read_scalar.hpp>

#include <bit>
#include <charconv>
#include <cmath>
#include <iterator>

namespace sluice::json::detail {
namespace {

template <class Number>
bool take_if_within(Number value, IntegerRange range, std::uint64_t& bits) {
  bits = static_cast<std::uint64_t>(value);
  return std::cmp_greater_equal(value, range.lowest) && std::cmp_less_equal(value, range.highest);
}

template <class Number>
bool take_key_if_within(std::string_view key, IntegerRange range, std::uint64_t& bits) {
  Number value = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), value);
  return error == std::errc() && end == key.data() + key.size() && take_if_within(value, range, bits);
}

bool refuse_range(std::string_view expectation, IntegerRange range, Failure& failure) {
  std::string reason(expectation);
  reason.append(" from ").append(std::to_string(range.lowest)).append(" to ").append(std::to_string(range.highest));
  return failure.because(reason);
}

}  // namespace

bool read_integer_bits(Node node, IntegerRange range, std::uint64_t& bits, Failure& failure) {
  constexpr std::string_view expectation = "expected an integer";
  bool within = false;
  if (node.is(Node::Tag::int64)) {
    within = take_if_within(node.int64(), range, bits);
  } else if (node.is(Node::Tag::uint64)) {
    within = take_if_within(node.uint64(), range, bits);
  } else if (!node.is(Node::Tag::floating) || std::trunc(node.floating()) != node.floating()) {
    return failure.because(expectation);
  } else if (const double value = node.floating(); std::abs(value) < 0x1p53) {
    within = take_if_within(static_cast<std::int64_t>(value), range, bits);
  } else if (value > static_cast<double>(range.lowest) && value < static_cast<double>(range.highest)) {
    // Parsing may have rounded it to a neighbouring integer.
    return failure.because("expected an integer this large to have no fraction or exponent");
  }
  return within || refuse_range(expectation, range, failure);
}

bool read_integer_key(std::string_view key, IntegerRange range, std::uint64_t& bits, Failure& failure) {
  return take_key_if_within<std::int64_t>(key, range, bits) || take_key_if_within<std::uint64_t>(key, range, bits) ||
         refuse_range("expected the key to be an integer", range, failure);
}

bool read_scalar(Node node, double& target, Failure& failure) {
  switch (node.tag()) {
    case Node::Tag::floating: target = node.floating(); return true;
    case Node::Tag::int64: target = static_cast<double>(node.int64()); return true;
    case Node::Tag::uint64: target = static_cast<double>(node.uint64()); return true;
    default: return failure.because("expected a number");
  }
}

bool read_scalar(Node node, float& target, Failure& failure) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  double value = 0;
  if (!read_scalar(node, value, failure)) return false;
  if (std::abs(value) >= rounds_to_infinity) return failure.because("expected a number from -3.4e38 to 3.4e38");
  target = static_cast<float>(value);
  // simdjson has rounded once already. If that landed halfway between two floats, the digits must decide.
  constexpr std::uint64_t lost_bits = (std::uint64_t{1} << 28) - 1;
  if (target != value && (std::bit_cast<std::uint64_t>(value) & lost_bits) == 0) [[unlikely]] {
    char digits[32];
    std::from_chars(digits, std::to_chars(digits, std::end(digits), value).ptr, target);
  }
  return true;
}

bool read_scalar(Node node, bool& target, Failure& failure) {
  target = node.is(Node::Tag::yes);
  return target || node.is(Node::Tag::no) || failure.because("expected true or false");
}

bool read_scalar(Node node, std::string_view& target, Failure& failure) {
  if (!node.is(Node::Tag::string)) return failure.because("expected a string");
  target = node.string();
  return true;
}

bool read_scalar(Node node, std::string& target, Failure& failure) {
  std::string_view text;
  if (!read_scalar(node, text, failure)) return false;
  // This skips the checks for overlap that assign() makes.
  target.clear();
  target.append(text);
  return true;
}

bool read_instant(Node node, TimeForm form, Instant& target, Failure& failure) {
  const std::optional<Instant> instant = node.is(Node::Tag::string) ? parse_instant(node.string(), form) : std::nullopt;
  if (!instant) {
    return failure.because(form == TimeForm::date
                               ? "expected an ISO 8601 date such as 2024-05-17"
                               : "expected an ISO 8601 time with Z or an offset, such as 2024-05-17T09:30:00Z");
  }
  target = *instant;
  return true;
}

bool refuse_enum(std::string_view (*name_at)(std::size_t), std::size_t name_count, Failure& failure) {
  std::string reason = "expected one of ";
  for (std::size_t i = 0; i != name_count; ++i) reason.append(i == 0 ? "\"" : ", \"").append(name_at(i)).append("\"");
  return failure.because(reason);
}

}  // namespace sluice::json::detail
