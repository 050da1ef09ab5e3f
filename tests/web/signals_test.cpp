#include <doctest/doctest.h>
#include <support/client.hpp>
#include <support/process.hpp>

#include <csignal>

using support::Client;

namespace {

struct ServedProgram {
  explicit ServedProgram(const std::string& before = "")
      : process({.command = {"/bin/sh", "-c", before + "exec \"$0\" --port 0 --threads 1", SLUICE_SERVED_PROGRAM}}) {
    const std::string line = read_up_to("http://127.0.0.1:");
    port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
  }

  /// The next line of output that has `part` in it.
  std::string read_up_to(std::string_view part) {
    std::string line;
    while (line.find(part) == std::string::npos) line = process.read_until('\n').value();
    return line;
  }

  support::Process process;
  std::uint16_t port;
};

}  // namespace

TEST_CASE("SIGTERM and SIGINT abort event streams at once, let the rest finish, and exit with 0") {
  for (const int signal : {SIGTERM, SIGINT}) {
    ServedProgram program;
    Client upload(program.port);
    upload.send_request("POST", "/echo", {"Content-Length: 2", "Expect: 100-continue"});
    CHECK(upload.read_head().status == 100);
    Client events(program.port);
    events.send_request("GET", "/quiet", {"Accept: text/event-stream"});
    CHECK(events.read_head().status == 200);

    program.process.signal(signal);
    CHECK(events.read_rest().empty());
    CHECK_FALSE(events.finished());
    CHECK_THROWS(Client(program.port));
    upload.send("hi");
    CHECK(upload.read_response().body == "hi");
    upload.close();
    CHECK(program.process.wait() == 0);
  }
}

TEST_CASE("connections are capped below the descriptor limit, and those that wait are served in the end") {
  ServedProgram program("ulimit -n 64; ");
  std::vector<Client> clients;
  for (int made = 0; made < 80; ++made) clients.emplace_back(program.port).send_request("POST", "/echo", {}, "hi");
  CHECK(program.read_up_to("connections are waiting").find("the connection limit is reached") != std::string::npos);
  for (Client& client : clients) {
    CHECK(client.read_response().body == "hi");
    client.close();
  }
}
