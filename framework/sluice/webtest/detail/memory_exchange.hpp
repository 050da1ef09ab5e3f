#pragma once

#include <sluice/http/exchange.hpp>
#include <sluice/webtest/detail/reply.hpp>

namespace sluice::test::detail {

/// Gives a request to a service on the current worker with no socket in between, and fills `reply` with its answer.
void serve_in_memory(http::Service& service, http::RequestHead head, std::string body, std::shared_ptr<Reply> reply);

}  // namespace sluice::test::detail
