#include <sluice/json/detail/reader.hpp>

#include <string>

namespace sluice::json::detail {

bool refuse_array_size(std::size_t expected, Failure& failure) {
  return failure.because(std::string("expected an array of length ").append(std::to_string(expected)));
}

}  // namespace sluice::json::detail
