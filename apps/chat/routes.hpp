#pragma once

#include <chat/message.hpp>
#include <sluice/web.hpp>

namespace chat {

/// Each room is a topic of `messages`.
sluice::RouterFunction routes(const sluice::Hub<Message>& messages);

}  // namespace chat
