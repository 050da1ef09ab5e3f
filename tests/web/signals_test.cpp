#include <doctest/doctest.h>
#include <support/client.hpp>
#include <support/served_program.hpp>

#include <csignal>

using support::Client;
using support::ServedProgram;

TEST_CASE("SIGTERM and SIGINT abort event streams at once, let the rest finish, and exit with 0") {
  for (const int signal : {SIGTERM, SIGINT}) {
    ServedProgram program(SLUICE_SERVED_PROGRAM);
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
  ServedProgram program(SLUICE_SERVED_PROGRAM, "--threads 1", "ulimit -n 64; ");
  std::vector<Client> clients;
  for (int made = 0; made < 80; ++made) clients.emplace_back(program.port).send_request("POST", "/echo", {}, "hi");
  CHECK(program.read_up_to("connections are waiting").contains("the connection limit is reached"));
  for (Client& client : clients) {
    CHECK(client.read_response().body == "hi");
    client.close();
  }
}
