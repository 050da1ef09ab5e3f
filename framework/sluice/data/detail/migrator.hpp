#pragma once

#include <sluice/data/database.hpp>

namespace sluice::data::detail {

/// Database::migrate.
Mono<int> apply_migrations(const Database& database, const std::vector<Migration>& migrations);

}  // namespace sluice::data::detail
