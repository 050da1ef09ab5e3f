#include <sluice/test/step_verifier.hpp>

#include <atomic>

namespace sluice::test {
namespace {

constinit std::atomic<Duration> verify_timeout{std::chrono::seconds(10)};

}  // namespace

Duration StepVerifier::default_timeout() noexcept { return verify_timeout; }

void StepVerifier::set_default_timeout(Duration timeout) noexcept { verify_timeout = timeout; }

}  // namespace sluice::test
