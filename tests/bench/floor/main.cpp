// The floor: Sluice's bytes from bare libuv and llhttp, to show what the kernel and those libraries cost alone.

#include <llhttp.h>
#include <uv.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "connection.hpp"

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--version") {
    std::printf("libuv %s and llhttp %d.%d.%d\n", uv_version_string(), LLHTTP_VERSION_MAJOR, LLHTTP_VERSION_MINOR,
                LLHTTP_VERSION_PATCH);
    return 0;
  }
  const int port = argc == 2 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 0;
  if (port < 1 || port > 65535) {
    std::fputs("usage: bench-floor PORT | --version\n", stderr);
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);

  uv_loop_t* const loop = uv_default_loop();
  static bench::Shared shared(loop);
  sockaddr_in address{};
  uv_ip4_addr("127.0.0.1", port, &address);
  uv_tcp_t listener{};
  uv_tcp_init(loop, &listener);
  int error = uv_tcp_bind(&listener, reinterpret_cast<const sockaddr*>(&address), 0);
  if (error == 0) {
    error = uv_listen(reinterpret_cast<uv_stream_t*>(&listener), SOMAXCONN, [](uv_stream_t* ready, int status) {
      if (status == 0) bench::Connection::accept(ready, shared);
    });
  }
  if (error != 0) {
    std::fprintf(stderr, "bench-floor: cannot listen on port %d: %s\n", port, uv_strerror(error));
    return 1;
  }
  return uv_run(loop, UV_RUN_DEFAULT);
}
