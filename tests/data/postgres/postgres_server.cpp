#include "postgres_server.hpp"

#include <support/eventually.hpp>

#include <libpq-fe.h>

#include <csignal>
#include <sstream>

namespace data_test {

PlainSession::PlainSession(const std::string& url) : connection_(PQconnectdb(url.c_str()), PQfinish) {
  if (PQstatus(connection_.get()) != CONNECTION_OK) throw std::runtime_error(PQerrorMessage(connection_.get()));
}

std::string PlainSession::run(const std::string& sql) const {
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection_.get(), sql.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    throw std::runtime_error(PQerrorMessage(connection_.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

PostgresServer& PostgresServer::shared() {
  static PostgresServer server;
  return server;
}

PostgresServer::~PostgresServer() {
  if (process_) stop();
}

void PostgresServer::start() {
  const std::string script = SLUICE_TESTS_DIR "/support/run-postgres";
  process_.emplace(support::Process::Options{
      .command = {script, folder_ / "", std::to_string(port.number()), "--fsync=off", "--autovacuum=off",
                  "--shared_buffers=32MB", "--dynamic_shared_memory_type=mmap"},
      .connected = {}});
  const bool is_settled = support::eventually([this] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return process_->has_ended() || PQping(url().c_str()) == PQPING_OK;
  });
  if (is_settled && !process_->has_ended()) return;
  throw std::runtime_error("PostgreSQL did not start:\n" +
                           (std::ostringstream() << std::ifstream(folder_ / "log").rdbuf()).str());
}

void PostgresServer::stop() {
  administrator_.reset();
  process_->signal(SIGQUIT);
  process_->wait();
  process_.reset();
}

std::string PostgresServer::fresh_url() {
  const std::string name = "test" + std::to_string(++databases_);
  if (!administrator_) administrator_.emplace(url());
  administrator_->run("CREATE DATABASE " + name + " STRATEGY file_copy");
  return url(name);
}

std::string PostgresServer::url(std::string_view database) const {
  return "postgres://" + std::string(user) + ":" + std::string(password) + "@" + port.address() + "/" +
         std::string(database);
}

}  // namespace data_test
