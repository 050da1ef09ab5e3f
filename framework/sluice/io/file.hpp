#pragma once

#include <sluice/io/descriptor.hpp>
#include <sluice/reactive/detail/ref.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace sluice::io {

/// A regular file that is open for reading, on any thread. Calls that wait for the disk say so.
class File final : public detail::Counted {
 public:
  struct Found {
    /// Null if there is no such file, or it may not be read.
    detail::Ref<const File> file;
    bool is_folder = false;
  };

  /// Opens `path` only if it is a regular file inside `root`, and neither it nor a link that it leads through
  /// has a name that starts with a dot. It waits for the disk, and throws std::system_error if the system fails.
  static Found open_beneath(const std::string& root, std::string_view path);

  File(Descriptor descriptor, std::string file_path, std::uint64_t file_size, std::chrono::nanoseconds time) noexcept;
  /// Closing a deleted file waits for the disk, so a loop leaves that to another thread.
  ~File() override;

  int descriptor() const noexcept { return descriptor_.get(); }

  const std::string path;
  /// Both as they were when it was opened. The time counts from 1970.
  const std::uint64_t size;
  const std::chrono::nanoseconds modified;

 private:
  Descriptor descriptor_;
};

/// A run of a file's bytes. Reading and loading wait for the disk, and throw std::runtime_error if the file has shrunk.
struct FileRegion {
  /// Removes and returns at most `count` bytes from the start.
  FileRegion take(std::uint64_t count) noexcept;

  std::string read() const;
  /// Brings the bytes into the kernel's cache without copying them, so that sending them soon does not wait.
  void load() const;
  /// Whether the kernel has it in memory, going by a sample from each megabyte. It never waits.
  bool seems_loaded() const noexcept;

  detail::Ref<const File> file;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

}  // namespace sluice::io
