#pragma once

#include <sluice/data/postgres/answer.hpp>
#include <sluice/data/postgres/pool.hpp>

namespace sluice::data::postgres {

/// Opens an Answer, on the current loop, for a repository's read by id. Reads of one statement that are waiting at the
/// same time share a connection, a write and a reply. Being of one table, they wait for the same locks anyway.
///
/// If one fails, or is cancelled and keeps the server busy, those that have no answer yet each run again alone.
void run_shared(const std::shared_ptr<Pool>& pool, Ref<const Request> request, Receiver& down) noexcept;

}  // namespace sluice::data::postgres
