#include "calls.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>

namespace blocking_tests {

Fixture::Fixture() : path(P_tmpdir "/sluice-blocking-XXXXXX"), file(mkstemp(path.data())), read_only(O_RDONLY) {
  REQUIRE(keep(file));
  REQUIRE(pwrite(file, "abc\n", 4, 0) == 4);
  stream = std::fopen(path.c_str(), "r+");

  int pair[2] = {};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
  for (const int end : pair) REQUIRE((keep(end) && write(end, "abc", 3) == 3));
  socket = pair[0];
  non_blocking_socket = pair[1];
  fcntl(non_blocking_socket, F_SETFL, O_NONBLOCK);

  listener = ::socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  REQUIRE(keep(listener));
  REQUIRE(bind(listener, reinterpret_cast<const sockaddr*>(&loopback), sizeof loopback) == 0);
  REQUIRE(listen(listener, 8) == 0);
  REQUIRE(connect_client(0) == 0);
}

Fixture::~Fixture() {
  std::fclose(stream);
  for (const int descriptor : descriptors_) close(descriptor);
  unlink(path.c_str());
}

bool Fixture::keep(int descriptor) {
  if (descriptor >= 0) descriptors_.push_back(descriptor);
  return descriptor >= 0;
}

int Fixture::connect_client(int socket_flags) {
  sockaddr address{};
  socklen_t size = sizeof address;
  getsockname(listener, &address, &size);
  const int client = ::socket(AF_INET, SOCK_STREAM | socket_flags, 0);
  keep(client);
  return connect(client, &address, size);
}

}  // namespace blocking_tests
