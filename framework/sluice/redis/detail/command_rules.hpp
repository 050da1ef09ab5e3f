#pragma once

#include <sluice/redis/command.hpp>

namespace sluice::redis {

/// Throws std::invalid_argument for a command that would change the connection for all who share it.
void check_shareable(const Command& command);

/// Whether Redis may hold its answer back until something happens, as for BLPOP.
bool may_block(const Command& command);

}  // namespace sluice::redis
