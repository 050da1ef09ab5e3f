#pragma once

#include <support/process.hpp>
#include <support/reserved_port.hpp>
#include <support/scratch_folder.hpp>

namespace data_test {

/// A real PostgreSQL server in a temporary folder. It does not wait for the disk, so its commits survive its own
/// death but not the machine's.
class PostgresServer {
 public:
  static constexpr std::string_view user = "sluice";
  static constexpr std::string_view password = "open-sesame";

  /// The one that a test program's cases share, since making one takes a second.
  static PostgresServer& shared();

  PostgresServer() { start(); }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  /// Returns once it accepts connections.
  void start();
  /// As in a crash: connections are cut, and the next start has to recover.
  void stop();

  /// The URL, with the user and password, of a new and empty database.
  std::string fresh_url();
  std::string url(std::string_view database = "postgres") const;

  /// Runs statements on a connection of its own, past Sluice. Gives the last one's first cell, if it has one.
  static std::string run(const std::string& url, const std::string& sql);

  const support::ReservedPort port;

 private:
  const support::ScratchFolder folder_;
  std::optional<support::Process> process_;
  int databases_ = 0;
};

}  // namespace data_test
