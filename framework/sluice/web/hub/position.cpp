#include <sluice/web/hub/position.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/detail/random_bits.hpp>

#include <array>
#include <charconv>

namespace sluice::hubs {
namespace {

constexpr std::string_view id_version = "1";

void append_id_part(std::uint64_t number, int base, std::string& id) {
  std::array<char, 20> digits{};
  id += '-';
  id.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr);
}

bool read_id_part(std::string_view digits, int base, std::uint64_t& number) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc() && end == digits.data() + digits.size();
}

}  // namespace

std::uint64_t new_epoch() { return detail::random_bits(); }

std::string format_id(Position position) {
  std::string id(id_version);
  append_id_part(position.epoch, 16, id);
  append_id_part(position.sequence, 10, id);
  return id;
}

std::optional<Position> parse_id(std::string_view id) {
  id = http::trim(id);
  Position position;
  if (http::take_until(id, '-') != id_version || !read_id_part(http::take_until(id, '-'), 16, position.epoch) ||
      !read_id_part(id, 10, position.sequence)) {
    return std::nullopt;
  }
  return position;
}

}  // namespace sluice::hubs
