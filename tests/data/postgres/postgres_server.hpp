#pragma once

#include <support/process.hpp>
#include <support/reserved_port.hpp>
#include <support/scratch_folder.hpp>

#include <memory>

struct pg_conn;

namespace data_test {

/// A connection that goes past Sluice, to set things up and to see what the server sees.
class PlainSession {
 public:
  explicit PlainSession(const std::string& url);

  /// Gives the first cell of the last statement, if it has one. Throws if any fails.
  std::string run(const std::string& sql) const;

 private:
  std::shared_ptr<pg_conn> connection_;
};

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
  /// Reaches the process that accepts connections, and not those that serve them.
  void signal(int number) const { process_->signal(number); }

  /// The URL, with the user and password, of a new and empty database.
  std::string fresh_url();
  std::string url(std::string_view database = "postgres") const;

  const support::ReservedPort port;

 private:
  const support::ScratchFolder folder_;
  std::optional<support::Process> process_;
  std::optional<PlainSession> administrator_;
  int databases_ = 0;
};

}  // namespace data_test
