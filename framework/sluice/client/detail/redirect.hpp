#pragma once

#include <sluice/client/detail/prepared_call.hpp>

namespace sluice::detail {

/// The call that a response redirects to; null if the response is to be given to the caller.
/// Throws a std::exception with the reason if it is a redirect that cannot be followed.
Ref<const PreparedCall> follow_redirect(const PreparedCall& call, int status, HeaderView headers);

}  // namespace sluice::detail
