#include <sluice/test/blocking_detector.hpp>
#include <sluice/web.hpp>
#include <support/scratch_folder.hpp>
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

TEST_CASE("files are saved and served without blocking a loop") {
  using namespace sluice;
  const support::ScratchFolder folder;
  RouterFunction routes = static_files(folder / "").filter(gzip());
  routes.PUT("/{*name}", [&](ServerRequest request) {
    return save_file(request.body_to_flux<DataBuffer>(), folder / "", request.path_variable("name"));
  });
  test::BlockingDetector detector;
  const support::TestServer server(routes);
  for (const std::size_t size : {10, 1'000'000}) {
    CHECK(server.request("PUT", "/a.txt", {}, std::string(size, 'x')).status == 200);
    CHECK(server.get("/a.txt").body.size() == size);
    CHECK(server.get("/a.txt", {"Accept-Encoding: gzip"}).finished);
  }
  CHECK_NOTHROW(detector.verify());
}
