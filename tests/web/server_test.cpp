#include <doctest/doctest.h>
#include <support/test_server.hpp>

using namespace sluice;
using support::TestServer;

TEST_CASE("a server answers as soon as start returns") {
  const TestServer web(route().GET("/", [] { return "Hello"; }).GET("/n", [] { return flux::range(1, 2); }));
  CHECK(web.get("/").body == "Hello");
  CHECK(web.get("/n").finished);
  support::Client client = web.send("GET", "/n", {"Accept: text/event-stream"});
  CHECK(client.read_head().status == 200);
  CHECK(client.read_event() == "data: 1");
}
