#pragma once

#include <sluice/redis.hpp>
#include <support/process.hpp>
#include <support/reserved_port.hpp>
#include <support/scratch_folder.hpp>

namespace redis_test {

using support::ReservedPort;

/// The path of a program that a Debian package of the same name installs. Throws if there is none.
std::string require_program(const std::string& name);

/// Reads a child's output up to a line that has `text` in it. Throws, with the output, if it ends first.
void await_line(support::Process& child, std::string_view text);

/// A real redis-server. It writes a snapshot only when told to SAVE, and starts from the last one.
class RedisServer {
 public:
  /// Long enough never to be reached on a loaded machine.
  static constexpr std::string_view patient = "?command_timeout_ms=60000&connect_timeout_ms=60000";

  RedisServer() { start(); }

  void start();
  /// By SIGKILL, so that nothing more is saved.
  void kill() { process_.reset(); }
  void restart() {
    kill();
    start();
  }
  void signal(int number) const { process_->signal(number); }

  std::string url(std::string_view suffix = patient) const { return "redis://" + port.address() + std::string(suffix); }

  /// Runs a command on a connection of its own.
  sluice::redis::Reply run(const sluice::redis::Command& command) const;
  /// A figure from INFO, or zero if it is not there. The connection that asks is counted too.
  long info(const std::string& name) const;

  const ReservedPort port;

 private:
  const support::ScratchFolder folder_;
  std::optional<support::Process> process_;
};

}  // namespace redis_test
