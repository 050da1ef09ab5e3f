#include <doctest/doctest.h>

#include <support/client.hpp>
#include <support/eventually.hpp>
#include <support/process.hpp>
#include <support/scratch_folder.hpp>

#include <csignal>

using support::Process;

namespace {

Process::Options served(std::vector<std::string> flags, std::vector<std::string> variables = {}) {
  flags.insert(flags.begin(), {SERVED_PROGRAM, "--threads=1"});
  return {.command = flags, .variables = variables};
}

/// A program that has said where it is listening.
struct Listening {
  explicit Listening(Process::Options options) : process(std::move(options)) {
    constexpr std::string_view opening = "Listening on http://127.0.0.1:";
    std::string line;
    while (!line.starts_with(opening)) line = process.read_until('\n').value();
    port = static_cast<std::uint16_t>(std::stoi(line.substr(opening.size())));
  }

  support::Response get(std::string_view target) const { return support::Client(port).request("GET", target); }

  Process process;
  std::uint16_t port = 0;
};

bool has_text(const std::string& output, std::string_view part) { return output.contains(part); }

}  // namespace

TEST_CASE("serve says where it listens, and SIGTERM or SIGINT aborts event streams and ends it cleanly") {
  for (const int signal : {SIGTERM, SIGINT}) {
    Listening app(served({"--port=0"}));
    CHECK(app.get("/").body == "Hello");
    support::Client ticks(app.port);
    ticks.send_request("GET", "/ticks", {"Accept: text/event-stream"});
    ticks.read_head();
    CHECK(ticks.read_event() == "data: 0");

    app.process.signal(signal);
    ticks.read_rest();
    CHECK_FALSE(ticks.finished());
    CHECK(has_text(app.process.read_rest(), "stopping"));
    CHECK(app.process.wait() == 0);
  }
}

TEST_CASE("serve reads the file and the variables, for the server, its log and the app") {
  const support::ScratchFolder folder;
  folder.write("app.yaml", "greeting: from the file\nlog:\n  format: json\n");
  Listening app(served({"--config", folder / "app.yaml"}, {"SLUICE_PORT=0", "SLUICE_GREETING=Hola"}));
  CHECK(app.port != 8080);
  CHECK(app.get("/").body == "Hola");
  app.process.signal(SIGTERM);
  CHECK(has_text(app.process.read_rest(), R"("message":"stopping")"));
}

TEST_CASE("a second process on the port fails, and the first goes on") {
  const Listening first(served({"--port=0"}));
  Process second(served({"--port", std::to_string(first.port)}));
  const std::string output = second.read_rest();
  CHECK_MESSAGE(has_text(output, "address in use"), output);
  CHECK(second.wait() == 1);
  CHECK(first.get("/").status == 200);
}

TEST_CASE("while draining it serves but is not ready, and a second signal ends it at once") {
  Listening app(served({"--port=0", "--drain-delay=1h"}));
  CHECK(app.get("/health/ready").status == 200);
  app.process.signal(SIGTERM);
  REQUIRE(support::eventually([&] { return app.get("/health/ready").status == 503; }));
  CHECK(app.get("/").body == "Hello");
  app.process.signal(SIGINT);
  CHECK(app.process.wait() == 128 + SIGINT);
}

TEST_CASE("it stops by itself once the drain delay is over") {
  Listening app(served({"--port=0", "--drain-delay=50ms"}));
  const auto signalled = std::chrono::steady_clock::now();
  app.process.signal(SIGTERM);
  CHECK(app.process.wait() == 0);
  CHECK(std::chrono::steady_clock::now() - signalled >= std::chrono::milliseconds(50));
}

TEST_CASE("help, a bad setting and a failed start each end the program with their own status") {
  const struct {
    Process::Options options;
    int status;
    const char* says;
  } cases[] = {
      {served({"--help"}), 0, "--greeting TEXT"},
      {served({}, {"SLUICE_PORT=a\nb"}), 2, "SLUICE_PORT: expected a whole number from 0 to 65535, but got \"a\\nb\""},
      {served({"--greeting="}), 1, "there is nothing to say"},
      {served({"--greeting="}, {"SLUICE_GRETING=a"}), 1, "did you mean SLUICE_GREETING?"}};
  for (const auto& each : cases) {
    Process app(each.options);
    const std::string output = app.read_rest();
    CHECK_MESSAGE(has_text(output, each.says), output);
    CHECK(app.wait() == each.status);
  }
}

TEST_CASE("the hello app answers with text, JSON and events") {
  const Listening app({.command = {HELLO_PROGRAM, "--port=0"}});
  CHECK(app.get("/").body == "Hello, World!");
  CHECK(app.get("/hello/Ada").body == R"({"message":"Hello, Ada"})");
  support::Client ticks(app.port);
  ticks.send_request("GET", "/ticks");
  ticks.read_head();
  CHECK(ticks.read_event() == "data: 0");
}
