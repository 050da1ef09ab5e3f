#include <sluice/data/postgres/connection.hpp>

#include <sluice/data/postgres/failure.hpp>
#include <sluice/data/postgres/threads.hpp>
#include <sluice/io/openssl_lifetime.hpp>
#include <sluice/reactive/logging.hpp>

#include <fcntl.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <array>

namespace sluice::data::postgres {
namespace {

/// Fixes the text that values are read from, whatever the server's defaults are. Limits the wait for a lock, since
/// the server cannot see a deadlock that runs through a subscriber.
std::string session_settings(const Endpoint& endpoint) {
  const std::int64_t limit = std::chrono::ceil<std::chrono::milliseconds>(endpoint.lock_timeout).count();
  return "SET TimeZone = 'UTC'; SET DateStyle = ISO; SET bytea_output = hex; SET extra_float_digits = 3; "
         "SET standard_conforming_strings = on; SELECT set_config(name, '" +
         std::to_string(limit <= INT32_MAX ? limit : 0) +
         "', false) FROM pg_settings WHERE name = 'lock_timeout' AND source = 'default'";
}

[[noreturn]] void throw_unreachable(const Endpoint& endpoint, const std::string& reason) {
  throw ConnectionError("cannot connect to " + endpoint.describe() + ": " + reason);
}

Owned<PGconn, PQfinish> log_in(const Endpoint& endpoint, const std::string& settings) {
  io::keep_openssl_to_the_end();
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : endpoint.options) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  Owned<PGconn, PQfinish> handle(PQconnectdbParams(keywords.data(), values.data(), 0));
  PGconn* const native = handle.get();
  if (PQstatus(native) != CONNECTION_OK) throw_unreachable(endpoint, last_message(native));
  const auto log_notice = [](void* /*unused*/, const PGresult* notice) {
    if (const char* message = PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY)) logging::debug(message);
  };
  PQsetNoticeReceiver(native, log_notice, nullptr);
  const Result settled(PQexec(native, settings.c_str()));
  if (PQresultStatus(settled.get()) != PGRES_TUPLES_OK || PQsetnonblocking(native, 1) != 0 ||
      PQenterPipelineMode(native) == 0) {
    throw_unreachable(endpoint, last_message(native));
  }
  return handle;
}

}  // namespace

Connection::Connection(const Endpoint& endpoint)
    : settings_(session_settings(endpoint)),
      handle_(log_in(endpoint, settings_)),
      socket_(fcntl(PQsocket(native()), F_DUPFD_CLOEXEC, 0)),
      exchange_(*handle_) {
  if (!socket_) throw_unreachable(endpoint, "the process has no descriptor to spare");
}

bool Connection::is_quiet() const noexcept {
  pollfd input{socket(), POLLIN, 0};
  return poll(&input, 1, 0) == 0;
}

bool Connection::has_decrypted_input() const noexcept {
  const auto* tls = static_cast<const SSL*>(PQsslStruct(native(), "OpenSSL"));
  return tls != nullptr && SSL_pending(tls) > 0;
}

void Connection::cancel(Function<void()> sent) const noexcept {
  run_blocking([request = Owned<PGcancel, PQfreeCancel>(PQgetCancel(native())), sent = std::move(sent)] {
    std::array<char, 256> reason{};
    if (PQcancel(request.get(), reason.data(), reason.size()) == 0) logging::debug(reason.data());
    if (sent) sent();
  });
}

}  // namespace sluice::data::postgres
