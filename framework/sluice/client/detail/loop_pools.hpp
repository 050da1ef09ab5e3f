#pragma once

#include <sluice/client/detail/connection_pool.hpp>

// Each loop keeps its own pools, and closes them as it shuts down.
namespace sluice {
class Url;
}

namespace sluice::detail {

class ClientCore;

/// The current loop's pool, which is not to be kept. Connections in an `anonymous` one show no certificate.
ConnectionPool& pool_for(const ClientCore& client, const Url& url, bool anonymous);

/// Closes the current loop's connections of the client that had this id.
void close_pools_of(std::uint64_t client) noexcept;

/// The current worker if it is a loop. Otherwise the loop that makes all other threads' calls, started on first use.
const std::shared_ptr<Mailbox>& loop_for_calls();

}  // namespace sluice::detail
