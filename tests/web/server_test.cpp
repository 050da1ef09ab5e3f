#include <doctest/doctest.h>
#include <sluice/test.hpp>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <set>

using namespace sluice;
using namespace std::chrono_literals;
using support::Client;
using support::eventually;
using support::TestServer;

namespace {

RouterFunction peer_routes() {
  return route().GET("/", [](const ServerRequest& request) { return request.remote_address().host(); });
}

bool refuses_connections(std::uint16_t port) {
  try {
    const Client client(port);
    return false;
  } catch (const std::system_error&) {
    return true;
  }
}

/// A server whose handlers wait for the test.
struct Stoppable {
  explicit Stoppable(Duration shutdown_timeout = 1h)
      : web(route()
                .GET("/stream", [this] { return source.flux(); })
                .GET("/finishing", [this] { return ServerResponse::ok().finish_on_shutdown().body(source.flux()); })
                .GET("/value", [this] { return source.mono(); })
                .POST("/value", [this] { return source.mono(); })
                .GET("/stream-later", [this] { return source.mono().map([](int) { return flux::never<int>(); }); })
                .GET("/endless",
                     [] { return flux::range(1, 2'000'000'000).map([](int) { return std::string(10'000, 'x'); }); })
                .POST("/echo", [](const ServerRequest& request) { return request.body_to_mono<std::string>(); }),
            {.head_timeout = 1h,
             .idle_timeout = 1h,
             .write_timeout = 1h,
             .abandoned_timeout = 1h,
             .shutdown_timeout = shutdown_timeout}) {}

  ~Stoppable() {
    if (stopper.joinable()) stopper.join();
  }

  Client start(const char* method, const char* path, const support::HeaderLines& headers = {}) const {
    Client client = web.send(method, path, headers);
    REQUIRE(eventually([this] { return source.requested() > 0; }));
    return client;
  }

  /// Returns once the loop has told its connections.
  void begin_stopping() {
    Client idle = web.connect();
    idle.request("OPTIONS", "*");
    stopper = std::thread([this] {
      web.server.stop();
      stopped = true;
    });
    CHECK(idle.read_until_closed().empty());
  }

  bool ends() const {
    return eventually([this] { return stopped.load(); });
  }

  test::TestPublisher<int> source;
  TestServer web;
  std::thread stopper;
  std::atomic<bool> stopped = false;
};

}  // namespace

TEST_CASE("a server answers as soon as start returns, and deals connections out to all its loops") {
  const auto thread_name = [] { return std::hash<std::thread::id>()(std::this_thread::get_id()); };
  const TestServer web(route().GET("/", thread_name), {}, 3);
  CHECK(web.server.url() ==
        (web.protocol.tls ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(web.server.port()));
  std::set<std::string> threads;
  for (int request = 0; request < 9; ++request) threads.insert(web.get("/").body);
  CHECK(threads.size() == 3);
}

TEST_CASE("a server listens on IPv6") {
  std::optional<Server> server;
  try {
    server = Server::start(peer_routes(), {.host = "::1", .port = 0, .threads = 1});
  } catch (const std::runtime_error& refusal) {
    MESSAGE("this machine has no IPv6 loopback: ", std::string(refusal.what()));
    return;
  }
  CHECK(server->url() == "http://[::1]:" + std::to_string(server->port()));
  CHECK(Client(server->port(), "::1").request("GET", "/").body == "::1");
}

TEST_CASE("a port that is in use is refused, and is free again as soon as its server stops") {
  const TestServer first(peer_routes());
  const ServerSettings same_port{.port = first.server.port(), .threads = 2};
  CHECK_THROWS_WITH(void(Server::start(peer_routes(), same_port)), doctest::Contains("address in use"));
  CHECK(first.get("/", {"Connection: close"}).body == "127.0.0.1");
  first.server.stop();
  const Server second = Server::start(peer_routes(), same_port);
  CHECK(Client(second.port()).request("GET", "/").status == 200);
}

TEST_CASE("a server leaves the program's signal handlers, limits and log alone, even as clients vanish") {
  const auto process_state = [] {
    std::vector<std::uintptr_t> state;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    for (const int signal : {SIGPIPE, SIGTERM, SIGINT}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      state.push_back(reinterpret_cast<std::uintptr_t>(action.sa_handler));
      state.push_back(static_cast<std::uintptr_t>(sigismember(&blocked, signal)));
    }
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    state.push_back(files.rlim_cur);
    return state;
  };
  rlimit original{};
  getrlimit(RLIMIT_NOFILE, &original);
  const rlimit lowered{original.rlim_cur - 1, original.rlim_max};
  setrlimit(RLIMIT_NOFILE, &lowered);
  const auto earlier_handler = std::signal(SIGPIPE, SIG_DFL);
  const support::CapturedLog log;
  const auto before = process_state();
  {
    const Stoppable app;
    for (int client = 0; client < 10; ++client) app.web.send("GET", "/endless");
    app.web.catch_up();
    CHECK(process_state() == before);
    logging::error("still captured");
  }
  CHECK(process_state() == before);
  CHECK(log.contains("still captured"));
  std::signal(SIGPIPE, earlier_handler);
  setrlimit(RLIMIT_NOFILE, &original);
}

TEST_CASE("stopping refuses new connections, and does not wait for idle ones or half a head") {
  Stoppable app;
  Client silent = app.web.connect();
  Client partial = app.web.connect();
  partial.send("GET /val");
  app.begin_stopping();
  CHECK(app.ends());
  CHECK(silent.read_until_closed().empty());
  CHECK(partial.read_until_closed().empty());
  CHECK(refuses_connections(app.web.server.port()));
}

TEST_CASE("stopping lets a handler, an upload and a JSON stream finish") {
  Stoppable app;
  Client waiting = app.start("GET", "/value");
  Client streaming = app.web.send("GET", "/stream");
  Client uploading = app.web.send("POST", "/echo", {"Content-Length: 2"}, "h");
  app.web.catch_up();
  app.begin_stopping();
  CHECK(refuses_connections(app.web.server.port()));
  CHECK_FALSE(app.stopped);
  app.source.emit(7);
  uploading.send("i");
  for (const auto& [client, body] : {std::pair(&waiting, "7"), {&streaming, "[7]"}, {&uploading, "hi"}}) {
    const support::Response response = client->read_response();
    CHECK(response.body == body);
    CHECK(response.finished);
    client->close();
  }
  CHECK(app.ends());
}

TEST_CASE("stopping aborts an event stream at once, with no end mark") {
  Stoppable app;
  Client client = app.start("GET", "/stream", {"Accept: text/event-stream"});
  Client not_reading = app.web.send("GET", "/endless", {"Accept: text/event-stream"});
  not_reading.read_head();
  app.begin_stopping();
  CHECK(app.ends());
  const support::Response response = client.read_response();
  CHECK(response.body.empty());
  CHECK_FALSE(response.finished);
  CHECK(app.source.cancellations() == 1);
}

TEST_CASE("an event stream that begins while the server is stopping is aborted too") {
  Stoppable app;
  Client client = app.start("GET", "/stream-later", {"Accept: text/event-stream"});
  app.begin_stopping();
  app.source.next(1);
  CHECK_FALSE(client.read_response().finished);
  CHECK(app.ends());
}

TEST_CASE("an event stream can ask to finish") {
  Stoppable app;
  Client client = app.start("GET", "/finishing", {"Accept: text/event-stream"});
  app.begin_stopping();
  app.source.emit(1);
  const support::Response response = client.read_response();
  CHECK(response.body.starts_with("data: 1\n\n"));
  CHECK(response.finished);
}

TEST_CASE("stopping waits for a POST handler whose client has left") {
  Stoppable app;
  app.start("POST", "/value").reset();
  app.begin_stopping();
  CHECK(app.source.cancellations() == 0);
  CHECK_FALSE(app.stopped);
  app.source.next(1);
  CHECK(app.ends());
}

TEST_CASE("what has not finished when time is up is cancelled and cut off, and emitting afterwards is safe") {
  Stoppable app(30ms);
  Client waiting = app.start("GET", "/value");
  Client not_reading = app.web.send("GET", "/endless");
  not_reading.read_head();
  app.web.server.stop();
  CHECK(app.source.cancellations() == 1);
  CHECK(waiting.read_response().status == 0);
  not_reading.read_rest();
  CHECK_FALSE(not_reading.finished());
  app.source.emit(1);
  CHECK(app.source.subscribers() == 0);
}

TEST_CASE("a bare subscription that a handler started is cancelled before stop returns") {
  const test::TestPublisher<int> source;
  const TestServer web(route().POST("/", [=] { source.flux().subscribe([](int) {}); }));
  CHECK(web.post("/", "").status == 204);
  CHECK(source.subscribers() == 1);
  web.server.stop();
  CHECK(source.cancellations() == 1);
}

TEST_CASE("stop may be called from several threads at once, and again") {
  const TestServer web(peer_routes(), {}, 2);
  std::vector<std::thread> threads(4);
  std::atomic<int> saw_it_stopped = 0;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      web.server.stop();
      if (refuses_connections(web.server.port())) ++saw_it_stopped;
    });
  }
  for (std::thread& thread : threads) thread.join();
  web.server.stop();
  CHECK(saw_it_stopped == 4);
}

TEST_CASE("a handler can stop or destroy its own server, on a loop or off it, and is still answered") {
  for (const char* path : {"/stop", "/stop/off", "/destroy", "/destroy/off"}) {
    INFO(path);
    std::optional<Server> server;
    std::mutex mutex;
    auto routes_in_use = std::make_shared<int>();
    const std::weak_ptr<int> watched = routes_in_use;
    std::unique_lock starting(mutex);
    {
      const auto act = [&, kept = std::move(routes_in_use)] {
        const std::lock_guard lock(mutex);
        std::string_view(path).starts_with("/stop") ? server->stop() : server.reset();
        return std::string("bye");
      };
      server = Server::start(
          route()
              .GET("/{what}", act)
              .GET("/{what}/off", [act] { return mono::from_callable(act).subscribe_on(bounded_elastic()); }),
          {.port = 0, .threads = 2});
    }
    const std::uint16_t port = server->port();
    starting.unlock();
    CHECK(Client(port).request("GET", path).body == "bye");
    CHECK(eventually([&] { return refuses_connections(port); }));
    const std::lock_guard lock(mutex);
    server.reset();
    CHECK(eventually([&] { return watched.expired(); }));
  }
}
