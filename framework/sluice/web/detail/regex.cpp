#include <sluice/web/detail/regex.hpp>

#include <sluice/http/text.hpp>

#include <re2/re2.h>

#include <stdexcept>

namespace sluice::detail {

struct Regex::Compiled : RE2 {
  using RE2::RE2;
};

Regex::Regex(std::string_view expression)
    : compiled_(std::make_shared<const Compiled>(std::string(expression), RE2::Quiet)) {
  if (!compiled_->ok()) {
    throw std::invalid_argument(http::in_quotes(expression) + " is not a regular expression: " + compiled_->error());
  }
}

bool Regex::matches_whole(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

const std::string& Regex::text() const noexcept { return compiled_->pattern(); }

}  // namespace sluice::detail
