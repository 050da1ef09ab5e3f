#include <sluice/io/file.hpp>

#include <sluice/io/off_loop.hpp>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <system_error>

namespace sluice::io {
namespace {

[[noreturn]] void throw_file_error(const std::string& path) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(), "cannot read " + path);
}

/// For a call that has failed: nothing if the path is at fault, and otherwise an exception.
File::Found absent_or_throw(const std::string& path) {
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG || errno == EACCES) return {};
  throw_file_error(path);
}

/// True of `..` too. The path starts with a slash.
bool has_hidden_name(std::string_view path) { return path.contains("/."); }

/// Follows no link, so one that appears after the path was checked cannot lead elsewhere.
File::Found open_resolved(const std::string& root, std::string_view inside, const std::string& whole) {
  Descriptor at(open(root.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  for (std::size_t slash = 0; at && (slash = inside.find('/')) != std::string_view::npos;) {
    const std::string folder(inside.substr(0, slash));
    at = Descriptor(openat(at.get(), folder.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    inside.remove_prefix(slash + 1);
  }
  const std::string name(inside);
  struct stat status = {};
  // Merely opening a device or a pipe can have effects, so its kind is looked at first.
  if (!at || fstatat(at.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return absent_or_throw(whole);
  if (!S_ISREG(status.st_mode)) return {.is_folder = S_ISDIR(status.st_mode)};
  Descriptor opened(openat(at.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!opened || fstat(opened.get(), &status) != 0) return absent_or_throw(whole);
  if (!S_ISREG(status.st_mode)) return {};
  const auto modified = std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
  return {detail::make_ref<File>(std::move(opened), whole, static_cast<std::uint64_t>(status.st_size), modified)};
}

/// Calls `transfer(offset, count)`, which is like `read`, until the region is done.
template <class Transfer>
void transfer_all(const FileRegion& region, Transfer transfer) {
  for (std::uint64_t done = 0; done < region.size;) {
    const ssize_t count = transfer(static_cast<off_t>(region.offset + done), region.size - done);
    if (count == 0) throw std::runtime_error(region.file->path + " shrank while it was being sent");
    if (count < 0 && errno != EINTR) throw_file_error(region.file->path);
    done += static_cast<std::uint64_t>(std::max<ssize_t>(count, 0));
  }
}

}  // namespace

File::Found File::open_beneath(const std::string& root, std::string_view path) {
  const std::string asked = std::string("/").append(path);
  if (has_hidden_name(asked) || asked.contains('\0')) return {};
  char resolved[PATH_MAX];
  // The root is resolved each time, since a deployment may point it somewhere new.
  if (realpath(root.c_str(), resolved) == nullptr) return absent_or_throw(root);
  const std::string real_root = resolved;
  if (realpath((real_root + asked).c_str(), resolved) == nullptr) return absent_or_throw(real_root + asked);
  const std::string whole = resolved;
  if (whole == real_root) return {.is_folder = true};
  const std::string_view inside =
      std::string_view(whole).substr(std::min(whole.size(), real_root == "/" ? 0 : real_root.size()));
  if (!whole.starts_with(real_root) || !inside.starts_with('/') || has_hidden_name(inside)) return {};
  return open_resolved(real_root, inside.substr(1), whole);
}

File::File(Descriptor descriptor, std::string file_path, std::uint64_t file_size,
           std::chrono::nanoseconds time) noexcept
    : path(std::move(file_path)), size(file_size), modified(time), descriptor_(std::move(descriptor)) {}

File::~File() {
  run_off_loop([closed_with_the_task = std::move(descriptor_)] {});
}

FileRegion FileRegion::take(std::uint64_t count) noexcept {
  FileRegion first{file, offset, std::min(count, size)};
  offset += first.size;
  size -= first.size;
  return first;
}

std::string FileRegion::read() const {
  std::string bytes(size, '\0');
  transfer_all(*this, [&](off_t at, std::size_t count) {
    return pread(file->descriptor(), bytes.data() + (size - count), count, at);
  });
  return bytes;
}

bool FileRegion::seems_loaded() const noexcept {
  constexpr std::uint64_t stride = std::uint64_t{1024} * 1024;
  char byte = 0;
  const iovec into{&byte, 1};
  for (std::uint64_t at = 0; at < size + stride - 1; at += stride) {
    const auto position = static_cast<off_t>(offset + std::min(at, size - 1));
    if (preadv2(file->descriptor(), &into, 1, position, RWF_NOWAIT) != 1) return false;
  }
  return true;
}

void FileRegion::load() const {
  // Unlike `readahead`, this returns only once the pages are there.
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  if (!nowhere) throw_file_error(file->path);
  transfer_all(*this,
               [&](off_t at, std::size_t count) { return sendfile(nowhere.get(), file->descriptor(), &at, count); });
}

}  // namespace sluice::io
