#include <doctest/doctest.h>
#include <sluice/io/listener.hpp>
#include <sluice/io/loop.hpp>
#include <sluice/io/socket.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <support/client.hpp>
#include <support/eventually.hpp>

#include <poll.h>
#include <sys/socket.h>

#include <atomic>

namespace {

struct SocketWatcher final : sluice::io::Socket::Events {
  void on_data(std::string_view bytes) noexcept override { heard += bytes; }
  void on_end_of_input() noexcept override { end(", end"); }
  void on_written() noexcept override {}
  void on_broken() noexcept override { end(", broken"); }

  void end(const char* how) {
    heard += how;
    socket.reset();
    ended = true;
  }

  std::optional<sluice::io::Socket> socket;
  std::string heard;
  std::atomic<bool> ended = false;
};

}  // namespace

TEST_CASE("a reset neither destroys the bytes before it, nor is taken for an orderly end") {
  namespace io = sluice::io;
  void (*write)(io::Socket&) = [](io::Socket&) {};
  SUBCASE("reading finds it") {}
  SUBCASE("a write finds it") {
    write = [](io::Socket& socket) { socket.write("late"); };
  }
  SUBCASE("a queued write finds it") {
    write = [](io::Socket& socket) { socket.write_when_ready("late"); };
  }
  for (const bool resets : {true, false}) {
    const io::ListeningSocket listening = io::listen_on("127.0.0.1", 0);
    support::Client peer(listening.address.port);
    pollfd arrival{listening.descriptor.get(), POLLIN, 0};
    REQUIRE(poll(&arrival, 1, 60'000) == 1);
    io::Descriptor accepted(accept(listening.descriptor.get(), nullptr, nullptr));
    peer.send("last");
    resets ? peer.reset() : peer.close();
    pollfd hang_up{accepted.get(), POLLRDHUP, 0};
    REQUIRE(poll(&hang_up, 1, 60'000) == 1);

    SocketWatcher watcher;
    io::Loop loop("test");
    loop.mailbox()->post([&] { write(watcher.socket.emplace(std::move(accepted), watcher)); });
    REQUIRE(support::eventually([&] { return watcher.ended.load(); }));
    CHECK(watcher.heard == (resets ? "last, broken" : "last, end"));
  }
}
