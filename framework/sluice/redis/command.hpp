#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::redis {

/// One word of a command: any bytes, or a number. Nothing in it is ever taken for syntax.
struct Argument {
  Argument(std::string text) noexcept : bytes(std::move(text)) {}
  Argument(std::string_view text) : bytes(text) {}
  Argument(const char* text) : bytes(text) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, char>)
  Argument(Integer number) : bytes(std::to_string(number)) {}
  Argument(double number);
  /// It could mean a letter or a number.
  Argument(char) = delete;

  std::string bytes;
};

/// A command's name and then its arguments, as in `{"INCRBY", key, 5}`.
using Command = std::vector<Argument>;

}  // namespace sluice::redis
