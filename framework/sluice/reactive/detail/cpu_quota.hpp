#pragma once

#include <optional>
#include <string>

namespace sluice::detail {

/// The tightest CPU quota, in whole cores, on the way from cgroup `group` up to the hierarchy mounted at `mount`.
std::optional<unsigned> cpu_quota(const std::string& mount, std::string group);

}  // namespace sluice::detail
