#include "redis_server.hpp"

#include <unistd.h>

namespace redis_test {

std::string require_program(const std::string& name) {
  std::string path = support::find_program(name).value_or("/usr/sbin/" + name);
  if (access(path.c_str(), X_OK) == 0) return path;
  throw std::runtime_error("this test needs " + name + "; install it, or configure with -DSLUICE_REDIS=OFF");
}

void await_line(support::Process& child, std::string_view text) {
  std::string output;
  while (const std::optional<std::string> line = child.read_until('\n')) {
    if (line->contains(text)) return;
    output += *line + '\n';
  }
  throw std::runtime_error("a server did not start:\n" + output);
}

void RedisServer::start() {
  process_.emplace(support::Process::Options{{require_program("redis-server"), "--bind", "127.0.0.1", "--port",
                                              std::to_string(port.number()), "--dir", folder_ / "", "--save", ""}});
  await_line(*process_, "Ready to accept connections");
}

sluice::redis::Reply RedisServer::run(const sluice::redis::Command& command) const {
  return *sluice::redis::Client(url()).command(command).block();
}

long RedisServer::info(const std::string& name) const {
  const std::string all = run({"INFO", "everything"}).as_string();
  const std::size_t line = all.find("\n" + name + ":");
  return line == std::string::npos ? 0 : std::stol(all.substr(all.find_first_of("0123456789", line + name.size() + 2)));
}

}  // namespace redis_test
