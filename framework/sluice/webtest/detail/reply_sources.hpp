#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/webtest/detail/reply.hpp>

// A reply as streams, to be subscribed on the worker where it arrives.
namespace sluice::test::detail {

/// Completes once the head has arrived.
Source head_source(std::shared_ptr<Reply> reply);

/// The body as std::string_views, each taken from the inbox when it is requested. It serves one subscription, and
/// cancelling that hangs up.
Source chunk_source(std::shared_ptr<Reply> reply);

}  // namespace sluice::test::detail
