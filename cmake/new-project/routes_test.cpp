#include "routes.hpp"

#include <sluice/test/web_test_client.hpp>

#include <cstdio>

using namespace sluice::test;
using namespace std::chrono_literals;

// An expectation that is not met throws, so these lines work as they are under any test runner.
int main() try {
  const auto client = WebTestClient::bind_to_router(routes());

  client.get("/hello/Ada").exchange().expect_status(200).expect_body("Hello, Ada");

  // Time is virtual here, so the stream's thirty seconds pass at once.
  const auto response = client.get("/student").exchange().expect_status(200);
  StepVerifier::create(response.body_to_flux<Student>())
      .expect_no_event(1s)
      .expect_next(Student{1, "name1", "city1"})
      .then_await(29s)
      .expect_next_count(29)
      .verify_complete();
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
