#include <sluice/reactive/detail/cpu_quota.hpp>
#include <sluice/reactive/scheduler.hpp>

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace {

/// A folder laid out as a cgroup mount.
class CgroupMount {
 public:
  ~CgroupMount() { std::filesystem::remove_all(root_); }

  void write(const std::string& file, const char* text) const {
    std::filesystem::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << text;
  }

  /// Zero if there is none.
  unsigned quota_of(const char* group) const { return sluice::detail::cpu_quota(root_, group).value_or(0); }

 private:
  std::filesystem::path root_ = std::filesystem::temp_directory_path() / ("sluice-cgroup-" + std::to_string(getpid()));
};

}  // namespace

TEST_CASE("the CPU quota is the tightest from the group up, rounded up to whole cores") {
  const CgroupMount mount;
  mount.write("cpu.max", "max 100000\n");
  mount.write("pod/cpu.max", "250000 100000\n");
  mount.write("pod/loose/cpu.max", "800000 100000\n");
  mount.write("pod/tight/cpu.max", "1000 100000\n");
  CHECK(mount.quota_of("/") == 0);
  CHECK(mount.quota_of("") == 0);
  CHECK(mount.quota_of("/pod/loose") == 3);
  CHECK(mount.quota_of("/pod/tight") == 1);
  CHECK(mount.quota_of("/pod/missing") == 3);
}

TEST_CASE("a version 1 cgroup's CPU quota is read, and -1 means none") {
  const CgroupMount mount;
  mount.write("cpu/cpu.cfs_period_us", "100000\n");
  mount.write("cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(mount.quota_of("") == 0);
  mount.write("cpu/cpu.cfs_quota_us", "200000\n");
  CHECK(mount.quota_of("") == 2);
}

TEST_CASE("usable_cores is at least one and no more than the machine has") {
  CHECK(sluice::usable_cores() >= 1);
  CHECK(sluice::usable_cores() <= std::thread::hardware_concurrency());
}
