#include <sluice/redis/reply.hpp>

#include <sluice/redis/detail/number.hpp>
#include <sluice/redis/errors.hpp>

#include <array>

namespace sluice::redis {

std::int64_t Reply::as_integer() const {
  if (const auto written = to_number<std::int64_t>(text_)) return *written;
  require(Kind::integer);
  return integer_;
}

double Reply::as_double() const {
  if (kind_ == Kind::integer) return static_cast<double>(integer_);
  if (const auto written = to_number<double>(as_string())) return *written;
  throw ReplyTypeError("Redis replied with a string that is not a number");
}

const std::string& Reply::as_string() const& {
  require(Kind::string);
  return text_;
}

std::string Reply::as_string() && {
  require(Kind::string);
  return std::move(text_);
}

const std::vector<Reply>& Reply::as_array() const& {
  require(Kind::array);
  return elements_;
}

std::vector<Reply> Reply::as_array() && {
  require(Kind::array);
  return std::move(elements_);
}

const Reply& Reply::operator[](std::size_t index) const {
  if (index < as_array().size()) return elements_[index];
  throw ReplyTypeError("Redis replied with an array of " + std::to_string(elements_.size()) +
                       ", which has no element " + std::to_string(index));
}

void Reply::require(Kind wanted) const {
  if (kind_ == wanted) return;
  if (kind_ == Kind::error) throw CommandError(text_);
  constexpr std::array names{"nil", "an integer", "a string", "an array"};
  throw ReplyTypeError(std::string("Redis replied with ") + names.at(static_cast<std::size_t>(kind_)) + ", not " +
                       names.at(static_cast<std::size_t>(wanted)));
}

}  // namespace sluice::redis
