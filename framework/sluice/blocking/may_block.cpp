#include <sluice/blocking/may_block.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <string_view>

namespace sluice::detail::may_block {
namespace {

bool is_kernel_file(int descriptor) noexcept {
  struct statfs system = {};
  if (fstatfs(descriptor, &system) != 0) return false;
  return system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC || system.f_type == CGROUP_SUPER_MAGIC ||
         system.f_type == CGROUP2_SUPER_MAGIC;
}

}  // namespace

bool at_path(const char* path) noexcept {
  if (path == nullptr) return false;
  const std::string_view name = path;
  return name != "/dev/null" && !name.starts_with("/proc/") && !name.starts_with("/sys/");
}

bool using_descriptor(int descriptor) noexcept {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) return false;
  if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)) return !is_kernel_file(descriptor);
  return (fcntl(descriptor, F_GETFL) & O_NONBLOCK) == 0;
}

bool using_socket(int descriptor, int message_flags) noexcept {
  return (message_flags & MSG_DONTWAIT) == 0 && using_descriptor(descriptor);
}

bool using_stream(std::FILE* stream) noexcept { return stream != nullptr && using_descriptor(fileno(stream)); }

bool writing_descriptor(int descriptor) noexcept {
  return descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO && using_descriptor(descriptor);
}

bool writing_stream(std::FILE* stream) noexcept { return stream != nullptr && writing_descriptor(fileno(stream)); }

bool is_libuv_lock(int descriptor, const void* caller) noexcept {
  struct stat status = {};
  Dl_info library{};
  return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) && dladdr(caller, &library) != 0 &&
         std::string_view(library.dli_fname).contains("libuv.so");
}

}  // namespace sluice::detail::may_block
