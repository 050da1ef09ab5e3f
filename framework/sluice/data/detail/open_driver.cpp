#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/driver.hpp>
#include <sluice/data/postgres/open.hpp>
#include <sluice/data/sqlite/open.hpp>

#include <stdexcept>

namespace sluice::data::detail {

std::shared_ptr<Driver> open_driver(const DatabaseSettings& settings) {
  if (settings.max_connections < 2) throw std::invalid_argument("a database's max_connections must be at least 2");
  if (settings.acquire_timeout <= Duration::zero()) {
    throw std::invalid_argument("a database's acquire_timeout must be more than 0");
  }
  const std::string_view url = trimmed(settings.url);
  const std::size_t after_scheme = url.find(':') + 1;
  const std::string scheme = lower_case(url.substr(0, after_scheme));
  DatabaseSettings plain = settings;
  plain.url = scheme + std::string(url.substr(after_scheme));
  if (scheme == "sqlite:") return sqlite::open(plain);
  if (scheme == "postgres:" || scheme == "postgresql:") return postgres::open(plain);
  throw std::invalid_argument("a database's URL is sqlite:PATH, sqlite::memory: or postgres://HOST/NAME");
}

}  // namespace sluice::data::detail
