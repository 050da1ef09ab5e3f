#include "outcome.hpp"

namespace support {

std::string outcome_of_text(const sluice::Flux<std::string>& texts) {
  std::string seen;
  sluice::test::VirtualTime time;
  texts.subscribe([&](const std::string& text) { seen += text + " "; },
                  [&](const sluice::Error& error) { seen += std::string("error(") + error.what() + ")"; },
                  [&] { seen += "complete"; });
  time.advance_by(std::chrono::hours(1));
  return seen;
}

sluice::Flux<int> failing_after(int count, const std::string& message) {
  return sluice::flux::range(1, count).concat_with(sluice::flux::error(sluice::Error(message)));
}

}  // namespace support
