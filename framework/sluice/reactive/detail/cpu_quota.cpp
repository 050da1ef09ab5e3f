#include <sluice/reactive/detail/cpu_quota.hpp>

#include <sluice/reactive/scheduler.hpp>

#include <sched.h>

#include <algorithm>
#include <fstream>

namespace sluice {

std::optional<unsigned> detail::cpu_quota(const std::string& mount, std::string group) {
  std::optional<unsigned> tightest;
  const auto consider = [&tightest](std::istream& quota_file, std::istream& period_file) {
    long long quota = 0;
    long long period = 0;
    if (!(quota_file >> quota) || !(period_file >> period) || quota <= 0 || period <= 0) return;
    const auto cores = static_cast<unsigned>((quota + period - 1) / period);
    tightest = std::min(tightest.value_or(cores), cores);
  };
  std::ifstream version_1_quota(mount + "/cpu/cpu.cfs_quota_us");
  std::ifstream version_1_period(mount + "/cpu/cpu.cfs_period_us");
  consider(version_1_quota, version_1_period);
  for (;; group.erase(group.rfind('/'))) {
    std::ifstream version_2(mount + group + "/cpu.max");
    consider(version_2, version_2);
    if (!group.contains('/')) return tightest;
  }
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const int by_affinity = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  std::string group;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::")) group = line.substr(3);
  }
  const auto cores = static_cast<unsigned>(by_affinity);
  return std::min(cores, detail::cpu_quota("/sys/fs/cgroup", group).value_or(cores));
}

}  // namespace sluice
