#pragma once

#include <sluice/data/postgres/answer.hpp>
#include <sluice/data/postgres/pool.hpp>

namespace sluice::data::postgres {

/// Opens an Answer, on the current loop, that runs the request on a connection of its own and commits it.
void run_alone(std::shared_ptr<Pool> pool, Ref<const Request> request, Receiver& down) noexcept;

}  // namespace sluice::data::postgres
