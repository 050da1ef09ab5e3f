#include <doctest/doctest.h>
#include <sluice/test/web_test_client.hpp>
#include <support/captured_log.hpp>
#include <support/eventually.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;
using test::WebTestClient;

namespace {

struct Pupil {
  int id;
  std::string name;
};

struct Counts {
  std::atomic<int> produced = 0;
  std::atomic<int> cancelled = 0;
};

Pupil pupil(int id) { return {id, "name" + std::to_string(id)}; }

RouterFunction school(Counts& counts) {
  const auto count_cancel = [&counts] { ++counts.cancelled; };
  const auto describe = [](const ServerRequest& request) {
    return std::string(request.method_name()) + ' ' + request.query_param("q").value_or("") + '|' +
           request.headers().joined("x-tag") + '|' + request.headers().joined("content-type") + '|' +
           request.cookie("b").value_or("") + '|' + request.remote_address().host();
  };
  RouterFunction routes;
  for (const char* verb : {"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}) {
    routes.route(http::parse_method(verb), "/describe", describe);
  }
  return routes.GET("/name/{name}", [](const ServerRequest& request) { return request.path_variable("name"); })
      .POST("/echo", [](const ServerRequest& request) { return request.body_to_mono<std::string>(); })
      .POST("/pupils",
            [](const ServerRequest& request) {
              return ServerResponse::created("/pupils/1")
                  .header("X-A", "1")
                  .header("X-A", "2")
                  .body(request.body_to_mono<Pupil>());
            })
      .GET("/pupils", [] { return flux::range(1, 3).map(&pupil); })
      .GET("/nobody", [] { return flux::empty<Pupil>(); })
      .GET("/document", [] { return R"({"a":{"b c":[1,2,3],"n":null},"list":[{"id":1},{"id":2}]})"; })
      .GET("/hourly", [=] { return flux::interval(1h).do_on_cancel(count_cancel); })
      .GET("/late", [] { return mono::just(pupil(1)).delay_element(24h); })
      .GET("/never", [=] { return flux::never<int>().collect_list().do_on_cancel(count_cancel); })
      .GET("/events",
           [] {
             using Event = ServerSentEvent<Pupil>;
             return flux::just(Event{.data = pupil(1), .id = "7", .event = "joined", .retry = 2s},
                               Event{.comment = "nothing"}, Event{.event = "bell"});
           })
      .GET("/failing",
           [] {
             return flux::range(1, 3).map([](int i) { return i < 3 ? i : throw ResponseStatusException(409, "full"); });
           })
      .GET("/endless", [=, &counts] {
        return flux::range(1, 2'000'000'000)
            .map([&counts](int) { return ++counts.produced, std::string(1000, 'x'); })
            .do_on_cancel(count_cancel);
      });
}

/// Runs the rest of a test once with no socket and once over one.
struct EitherClient {
  EitherClient() {
    SUBCASE("bound to a router") { bound = WebTestClient::bind_to_router(school(counts)); }
    SUBCASE("bound to a server") {
      server = Server::start(school(counts), {.port = 0, .threads = 1});
      bound = WebTestClient::bind_to_server(*server);
    }
  }

  const WebTestClient* operator->() const { return &*bound; }

  Counts counts;
  std::optional<Server> server;
  std::optional<WebTestClient> bound;
};

void check_fails(const std::function<void()>& expectation, std::string_view part,
                 std::source_location where = std::source_location::current()) {
  std::string message = "it passed";
  try {
    expectation();
  } catch (const test::AssertionError& failure) {
    message = failure.what();
    CHECK(std::string_view(failure.where().file_name()) == where.file_name());
    CHECK(failure.where().line() - where.line() <= 2);
  }
  CHECK_MESSAGE(message.contains(part), message, ", at line ", where.line());
}

}  // namespace

TEST_CASE("WebTestClient sends every verb, with its query, headers and cookies") {
  const EitherClient client;
  CHECK(client->get("/describe").query("q", "a&b =+%é").exchange().expect_body() == "GET a&b =+%é||||127.0.0.1");
  client->put("/describe?x=1")
      .query("q", 2.5)
      .body(pupil(1))
      .exchange()
      .expect_body("PUT 2.5||application/json||127.0.0.1");
  client->patch("describe").form("a", 1).exchange().expect_body_containing("PATCH ||application/x-www-form-urlencoded");
  client->delete_("/describe").cookie("a", "1").cookie("b", "2").exchange().expect_body_containing("DELETE |||2");
  client->options("/describe")
      .header("X-Tag", "a")
      .header("x-tag", "b")
      .exchange()
      .expect_body_containing("OPTIONS |a, b|");
  client->head("/name/Ada").exchange().expect_header("content-length", "3").expect_body("");
  client->head("/pupils").exchange().expect_status(200).expect_body("");
  client->get("/name/Zoë Q%2F").exchange().expect_body("Zoë Q/");

  const WebTestClient tagged = client->with_header("X-Tag", "default");
  tagged.get("/describe").exchange().expect_body_containing("|default|");
  tagged.get("/describe").header("x-tag", "own").exchange().expect_body_containing("|own|");
}

TEST_CASE("WebTestClient sends and reads JSON, forms and raw bodies of any size") {
  const EitherClient client;
  const auto created = client->post("/pupils").body(pupil(4)).exchange();
  created.expect_status(201).expect_header("location", "/pupils/1").expect_header("Date").expect_no_header("X-B");
  created.expect_header("X-A", "2").expect_header("X-A", "1, 2").expect_content_type("Application/JSON");
  created.expect_body(pupil(4)).expect_json(R"({ "name": "name4", "id": 4 })");
  CHECK(created.expect_body<Pupil>().name == "name4");
  client->post("/pupils").body(R"({"id":"x"})").exchange().expect_status(400).json_path("$.status").is_equal_to(400);
  client->post("/echo").form("a b", "c&").form("n", true).exchange().expect_body("a%20b=c%26&n=true");
  client->post("/echo").exchange().expect_body("");
  const std::string large(std::size_t{5} << 20, 'x');
  CHECK((client->post("/echo").body(large).exchange().expect_body() == large));
}

TEST_CASE("expect_body_list reads an array, NDJSON and an event stream alike") {
  const EitherClient client;
  for (const std::string_view type : {media::json, media::ndjson, media::event_stream}) {
    const auto response = client->get("/pupils").accept(type).exchange().expect_content_type(type);
    response.expect_body_list({pupil(1), pupil(2), pupil(3)});
    CHECK(response.expect_body_list<Pupil>().size() == 3);
    client->get("/nobody").accept(type).exchange().expect_body_list<Pupil>({});
  }
}

TEST_CASE("json_path selects members, elements, wildcards and lengths") {
  Counts counts;
  const auto response = WebTestClient::bind_to_router(school(counts)).get("/document").exchange();
  response.json_path("$.a['b c'][0]").is_equal_to(1).json_path("$.a[\"b c\"][-1]").is_equal_to(3.0);
  response.json_path("$.list[*].id").is_equal_to(std::vector{1, 2}).json_path("$.list.length()").is_equal_to(2);
  response.json_path("$.a.n").exists().json_path("$.a.n").is_equal_to(nullptr).json_path("$.a.*").has_size(2);
  for (const char* path : {"$.z", "$.a.z.y", "$.list[2]", "$.list[-3]", "$.a[0]", "$.list[*].z", "$.a.n.length()"}) {
    response.json_path(path).does_not_exist();
  }
  CHECK(response.json_path("$.list[1].id").value<int>() == 2);
  for (const char* path : {"", "a", "$a", "$.", "$..a", "$[", "$[x]", "$['a]", "$.list[?(@.id)]", "$.list.size()"}) {
    check_fails([&] { response.json_path(path).does_not_exist(); }, "is not understood");
  }
}

TEST_CASE("an expectation that is not met names its line, the request and both values") {
  const EitherClient client;
  const auto found = client->post("/pupils").body(pupil(1)).exchange();
  const auto missing = client->get("/missing").exchange();
  check_fails([&] { missing.expect_status(200); },
              "GET /missing: the status is wrong\n  expected: 200\n  actual:   404");
  check_fails([&] { missing.expect_status(200); }, R"(body:     {"type":"about:blank")");
  check_fails([&] { missing.expect_body_list<Pupil>(); }, "a 404 of type \"application/problem+json\"");
  check_fails([&] { found.expect_header("X-A", "3"); }, "expected: \"3\"\n  actual:   \"1, 2\"");
  check_fails([&] { found.expect_header("X-B"); }, "actual:   none");
  check_fails([&] { found.expect_no_header("X-A"); }, "expected: none");
  check_fails([&] { found.expect_content_type(media::text); }, "actual:   \"application/json\"");
  check_fails([&] { found.expect_body(pupil(2)); }, R"(expected: {"id":2,"name":"name2"})");
  check_fails([&] { found.expect_body("x"); }, "expected: \"x\"");
  check_fails([&] { found.expect_body<int>(); }, "the body is not what was expected");
  check_fails([&] { found.expect_body_containing("name2"); }, "does not contain \"name2\"");
  check_fails([&] { found.expect_json(R"({"id":1})"); }, "$ is wrong");
  check_fails([&] { found.json_path("$.name").is_equal_to("x"); }, "$.name is wrong\n  expected: \"x\"");
  check_fails([&] { found.json_path("$.age").is_equal_to(nullptr); }, "actual:   nothing");
  check_fails([&] { found.json_path("$.age").exists(); }, "expected: any value");
  check_fails([&] { found.json_path("$.id").does_not_exist(); }, "actual:   1");
  check_fails([&] { found.json_path("$.id").has_size(0); }, "a size of 0");
  check_fails([&] { client->get("/pupils").exchange().expect_body_list({pupil(1)}); }, "the list is wrong");
  check_fails([&] { client->get("/pupils").exchange().expect_body_list<int>(); }, "[0]: expected");
}

TEST_CASE("a response that never comes times out, and its handler is cancelled") {
  const EitherClient client;
  check_fails([&] { client->with_timeout(50ms).get("/never").exchange(); },
              "timed out after 50 ms waiting for the response");
  if (!client.server) CHECK(client.counts.cancelled == 1);
}

TEST_CASE("events keep their fields, and comments and the end mark are left out") {
  const EitherClient client;
  using Event = ServerSentEvent<Pupil>;
  StepVerifier::create(client->get("/events").exchange().body_to_flux<Event>(), 1)
      .expect_next(Event{.data = pupil(1), .id = "7", .event = "joined", .retry = 2s})
      .then_request(1)
      .expect_next(Event{.event = "bell"})
      .then_request(1)
      .verify_complete();
  client->get("/events").exchange().expect_body_containing(": nothing\n");
}

TEST_CASE("a stream that fails gives its elements and then an error") {
  const support::CapturedLog log;
  const EitherClient client;
  StepVerifier::create(client->get("/failing").accept(media::event_stream).exchange().body_to_flux<int>())
      .expect_next(1, 2)
      .verify_error("full");
  StepVerifier::create(client->get("/failing").accept(media::ndjson).exchange().body_to_flux<int>(), 1)
      .expect_next(1)
      .then_request(1)
      .expect_next(2)
      .verify_error();
  check_fails([&] { client->get("/failing").exchange().expect_body(); }, "could not read the whole body");
}

TEST_CASE("a verifier that requests little pauses the handler's source, and cancelling reaches it") {
  const EitherClient client;
  const auto response = client->get("/endless").accept(media::ndjson).exchange();
  StepVerifier::create(response.body_to_flux<std::string>(), 300)
      .expect_next_count(300)
      .then_await(100ms)
      .then_cancel()
      .verify();
  CHECK(support::eventually([&] { return client.counts.cancelled == 1; }));
  // The kernel's buffers hold some megabytes.
  CHECK(client.counts.produced < (client.server ? 64'000 : 500));
  StepVerifier::create(response.body_to_flux<std::string>()).verify_error<IllegalStateError>();
}

TEST_CASE("exchange returns at the head of a silent stream, which ends when the response is dropped") {
  const EitherClient client;
  client->get("/hourly").accept(media::event_stream).exchange().expect_status(200);
  const auto kept = client->get("/hourly").accept(media::event_stream).exchange();
  CHECK(support::eventually([&] { return client.counts.cancelled == 1; }));
  kept.disconnect();
  CHECK(support::eventually([&] { return client.counts.cancelled == 2; }));
}

TEST_CASE("with no socket, handlers and streams run in virtual time") {
  Counts counts;
  const auto client = WebTestClient::bind_to_router(school(counts));
  client.get("/late").exchange().expect_body(pupil(1));
  CHECK(client.time().elapsed() == 24h);
  const auto ticks = client.get("/hourly").accept(media::event_stream).exchange().body_to_flux<int>();
  StepVerifier::create(ticks)
      .expect_no_event(1h)
      .expect_next(0)
      .then_await(2h)
      .expect_next(1, 2)
      .then_cancel()
      .verify();
  CHECK(counts.cancelled == 1);
  CHECK_THROWS_AS(client.get("/pupils").exchange().body_to_flux<Pupil>().collect_list().block(), IllegalStateError);
}

TEST_CASE("clients share their thread's clock, and may end in any order") {
  Counts counts;
  std::optional first = WebTestClient::bind_to_router(school(counts));
  std::optional second = WebTestClient::bind_to_router(school(counts), {.max_body = 4});
  CHECK(&first->time() == &second->time());
  const auto ticks = first->get("/hourly").accept(media::event_stream).exchange().body_to_flux<int>();
  first.reset();
  second->post("/echo").body("12345").exchange().expect_status(413);
  second.reset();
  CHECK(counts.cancelled == 1);
  CHECK(test::VirtualTime::current() == nullptr);
  StepVerifier::create(ticks).verify_error<IllegalStateError>();

  test::VirtualTime own;
  WebTestClient::bind_to_router(school(counts)).get("/late").exchange();
  CHECK(own.elapsed() == 24h);
}

TEST_CASE("a URL may have a prefix, and one that cannot be used is reported") {
  Counts counts;
  const Server server = Server::start(school(counts), {.port = 0, .threads = 1});
  const auto client = WebTestClient::bind_to_server(server.url() + "/name/");
  client.get("/Ada").exchange().expect_body("Ada");
  CHECK_THROWS_AS(client.time(), IllegalStateError);
  server.stop();
  check_fails([&] { client.get("/Ada").exchange(); }, "cannot connect to 127.0.0.1");
  for (const char* url : {"", "127.0.0.1:80", "http://", "ftp://127.0.0.1", "http://a b"}) {
    CHECK_THROWS_AS(WebTestClient::bind_to_server(url), std::invalid_argument);
  }
}
