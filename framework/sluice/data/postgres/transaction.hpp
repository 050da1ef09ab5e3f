#pragma once

#include <sluice/data/detail/driver.hpp>
#include <sluice/data/postgres/pool.hpp>

namespace sluice::data::postgres {

/// One that lives on the loop nearest to the worker that begins it.
std::shared_ptr<detail::Transaction> make_transaction(std::shared_ptr<Pool> pool);

}  // namespace sluice::data::postgres
