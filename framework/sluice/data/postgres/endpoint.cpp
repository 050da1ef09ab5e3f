#include <sluice/data/postgres/endpoint.hpp>

#include <sluice/data/postgres/libpq.hpp>

#include <cstdlib>
#include <stdexcept>

namespace sluice::data::postgres {
namespace {

using ParsedOptions = Owned<PQconninfoOption, PQconninfoFree>;

/// Where the options begin: at the last `?` before the first that libpq knows. An earlier one is part of a password.
std::size_t find_query(std::string_view url) {
  const ParsedOptions known(PQconninfoParse("", nullptr));
  for (std::size_t mark = url.find('?'); mark != std::string_view::npos; mark = url.find_first_of("?&", mark + 1)) {
    for (const PQconninfoOption* option = known.get(); option != nullptr && option->keyword != nullptr; ++option) {
      if (url.substr(mark + 1).starts_with(std::string(option->keyword) + '=')) return url.rfind('?', mark);
    }
  }
  return url.size();
}

/// libpq ends a password at its first `@` or `/`, and would then show the rest in errors about the host.
std::string with_credentials_escaped(std::string_view url) {
  const std::size_t query = find_query(url);
  const std::size_t at = url.substr(0, query).rfind('@');
  std::string escaped;
  for (std::size_t i = 0; i < url.size(); ++i) {
    const bool is_credential = at != std::string_view::npos && i < at;
    if (url[i] == '@' && i != at) {
      escaped += "%40";
    } else if (url[i] == '/' && is_credential) {
      escaped += "%2F";
    } else if (url[i] == ' ') {
      escaped += "%20";
    } else {
      escaped += url[i];
    }
  }
  return escaped;
}

ParsedOptions parse_url(std::string_view url) {
  const std::size_t scheme_end = url.find(':');
  if (scheme_end == std::string_view::npos || !url.substr(scheme_end).starts_with("://")) return nullptr;
  // libpq's own message is left unread, because it quotes the URL.
  const std::string tidy = "postgres://" + with_credentials_escaped(url.substr(scheme_end + 3));
  return ParsedOptions(PQconninfoParse(tidy.c_str(), nullptr));
}

[[noreturn]] void refuse(const std::string& reason) {
  throw std::invalid_argument("bad PostgreSQL URL: " + reason +
                              "; the form is postgres://user:password@host:5432/database?sslmode=require");
}

}  // namespace

Endpoint Endpoint::parse(const DatabaseSettings& settings) {
  if ((settings.url + settings.user + settings.password).contains('\0')) {
    refuse("it, the user or the password has a NUL character");
  }
  const ParsedOptions parsed = parse_url(settings.url);
  if (!parsed) refuse("it is malformed, has a % that is not written %25, or has an option that libpq does not know");

  // Without these, a server that vanishes is waited for during many minutes.
  Endpoint endpoint{{{"keepalives_idle", "30"},
                     {"keepalives_interval", "10"},
                     {"keepalives_count", "3"},
                     {"tcp_user_timeout", "60000"},
                     {"fallback_application_name", "sluice"}}};
  endpoint.lock_timeout = settings.acquire_timeout;
  auto& options = endpoint.options;
  if (std::getenv("PGCONNECT_TIMEOUT") == nullptr) options["connect_timeout"] = "10";
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  if (!settings.user.empty()) options["user"] = settings.user;
  if (!settings.password.empty()) options["password"] = settings.password;
  options["client_encoding"] = "UTF8";

  // In `postgres://user:password/database`, with the host forgotten, the password would be shown as the port.
  const auto port = options.find("port");
  if (port != options.end() && port->second.find_first_not_of("0123456789,") != std::string::npos) {
    refuse("the port must be a number");
  }
  return endpoint;
}

std::string Endpoint::describe() const {
  const auto host = options.find("host");
  const auto port = options.find("port");
  if (host == options.end()) return "PostgreSQL";
  return "PostgreSQL at " + host->second + (port != options.end() ? ":" + port->second : "");
}

}  // namespace sluice::data::postgres
