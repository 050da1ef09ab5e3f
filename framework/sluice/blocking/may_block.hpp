#pragma once

#include <cstdio>

/// Whether a C library call with these arguments may make its thread wait.
namespace sluice::detail::may_block {

/// Any path but /dev/null, of which libuv keeps a spare, and the kernel's own in-memory files.
bool at_path(const char* path) noexcept;

/// A file on a disk, whatever its flags say, or any other descriptor without O_NONBLOCK.
bool using_descriptor(int descriptor) noexcept;
bool using_socket(int descriptor, int message_flags) noexcept;
bool using_stream(std::FILE* stream) noexcept;

/// The same, except for standard output and error, where logs and test runners write.
bool writing_descriptor(int descriptor) noexcept;
bool writing_stream(std::FILE* stream) noexcept;

/// Whether code at `caller` is libuv using the pipe that it has in place of a mutex for its signal handlers.
bool is_libuv_lock(int descriptor, const void* caller) noexcept;

}  // namespace sluice::detail::may_block
