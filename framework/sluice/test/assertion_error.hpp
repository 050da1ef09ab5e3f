#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace sluice::test {

/// An expectation that was not met. Its message starts with the file and line that stated it.
class AssertionError : public std::runtime_error {
 public:
  AssertionError(std::source_location where, const std::string& problem)
      : std::runtime_error(std::string(where.file_name()) + ":" + std::to_string(where.line()) + ": " + problem),
        where_(where) {}

  std::source_location where() const noexcept { return where_; }

 private:
  std::source_location where_;
};

}  // namespace sluice::test
