#include <sluice/test/blocking_detector.hpp>
#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <doctest/doctest.h>
#include <unistd.h>

TEST_CASE("a handler that sleeps is reported, and a server's own work from start to stop is not") {
  using namespace sluice;
  const auto nap = [] { return std::to_string(usleep(1)); };
  RouterFunction routes;
  routes.GET("/blocks", nap);
  routes.GET("/moved", [nap] { return mono::from_callable(nap).subscribe_on(bounded_elastic()); });
  test::BlockingDetector detector;
  {
    const support::TestServer server(routes, {}, 2);
    CHECK(server.get("/moved").body == "0");
    CHECK(server.get("/missing").status == 404);
  }
  CHECK_NOTHROW(detector.verify());
  CHECK(support::TestServer(routes).get("/blocks").body == "0");
  CHECK_THROWS_WITH_AS(detector.verify(), doctest::Contains("usleep"), test::AssertionError);
}
