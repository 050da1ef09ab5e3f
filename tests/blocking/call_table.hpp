#pragma once

#include "calls.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace blocking_tests {
namespace {

/// Calls that block. It has no linkage, since it is compiled both with and without _FORTIFY_SOURCE.
inline std::vector<Call> call_table() {
  static char buffer[8];
  static pollfd watched[1];
  return {
      {"sleep", [](Fixture&) { return sleep(0) == 0; }},
      {"usleep", [](Fixture&) { return usleep(1) == 0; }},
      {"nanosleep",
       [](Fixture&) {
         std::this_thread::sleep_for(std::chrono::microseconds(1));
         return true;
       }},
      {"poll",
       [](Fixture& f) {
         watched[0] = {f.socket, POLLIN, 0};
         return poll(watched, f.one, 1000) == 1;
       }},
      {"select",
       [](Fixture&) {
         timeval limit{0, 1};
         return select(0, nullptr, nullptr, nullptr, &limit) == 0;
       }},
      {"read", [](Fixture& f) { return read(f.socket, buffer, f.one) == 1; }},
      {"read", [](Fixture& f) { return fcntl(f.file, F_SETFL, O_NONBLOCK) == 0 && read(f.file, buffer, f.one) == 1; }},
      {"pread", [](Fixture& f) { return pread(f.file, buffer, f.one, 2) == 1 && buffer[0] == 'c'; }},
      {"write", [](Fixture& f) { return write(f.file, "x", 1) == 1; }},
      {"recv", [](Fixture& f) { return recv(f.socket, buffer, f.one, 0) == 1; }},
      {"recvfrom", [](Fixture& f) { return recvfrom(f.socket, buffer, f.one, 0, nullptr, nullptr) == 1; }},
      {"send", [](Fixture& f) { return send(f.socket, "x", 1, 0) == 1; }},
      {"connect", [](Fixture& f) { return f.connect_client(0) == 0; }},
      {"accept", [](Fixture& f) { return f.keep(accept(f.listener, nullptr, nullptr)); }},
      {"getaddrinfo",
       [](Fixture&) {
         addrinfo* found = nullptr;
         if (getaddrinfo("127.0.0.1", nullptr, nullptr, &found) != 0) return false;
         freeaddrinfo(found);
         return true;
       }},
      {"open", [](Fixture& f) { return f.keep(open(f.path.c_str(), f.read_only)); }},
      {"fsync", [](Fixture& f) { return fsync(f.file) == 0; }},
      {"unlink", [](Fixture& f) { return unlink(f.path.c_str()) == 0; }},
      {"fopen", [](Fixture& f) { return std::fclose(std::fopen(f.path.c_str(), "r")) == 0; }},
      {"fopen", [](Fixture& f) { return std::ifstream(f.path).is_open(); }},
      {"read", [](Fixture& f) { return std::ifstream(f.path).get() == 'a'; }},
      {"write", [](Fixture& f) { return std::ofstream(f.path).put('x').flush().good(); }},
      {"fread", [](Fixture& f) { return std::fread(buffer, 1, f.one, f.stream) == 1; }},
      {"fgets", [](Fixture& f) { return std::fgets(buffer, static_cast<int>(f.one) + 1, f.stream) != nullptr; }},
      {"fwrite", [](Fixture& f) { return std::fwrite("x", 1, f.one, f.stream) == 1; }},
      {"fprintf", [](Fixture& f) { return std::fprintf(f.stream, "%.2f %s %zu", 10.5, "of", f.one) == 10; }},
  };
}

}  // namespace
}  // namespace blocking_tests
