#pragma once

#include <sluice/client/detail/prepared_call.hpp>
#include <sluice/client/detail/status_rules.hpp>
#include <sluice/client/reconnect.hpp>

namespace sluice::detail {

using FrameReader = Source (*)(Site, Source frames, const http::DecodeLimits&);

/// What `read` makes of an event stream's frames, over as many connections as it takes. Unmet demand carries over.
Source reconnecting(Site site, Ref<const PreparedCall> call, std::vector<StatusRule> rules, const Reconnect& policy,
                    FrameReader read);

}  // namespace sluice::detail
