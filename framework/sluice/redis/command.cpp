#include <sluice/redis/command.hpp>

#include <array>
#include <charconv>

namespace sluice::redis {

Argument::Argument(double number) {
  std::array<char, 32> digits{};
  bytes.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

}  // namespace sluice::redis
