#pragma once

#include <sluice/io/loop.hpp>

#include <uv.h>

#include <system_error>

namespace sluice::io {

/// Throws if a libuv call failed.
inline void check_uv(int status, const char* action) {
  if (status < 0) throw std::system_error(-status, std::generic_category(), action);
}

template <class Handle>
uv_handle_t* as_handle(Handle* handle) noexcept {
  return reinterpret_cast<uv_handle_t*>(handle);
}

/// Closes a handle that was made with `new`. libuv needs its memory until a later phase of the loop,
/// and may still run its requests' callbacks, which find `data` null.
template <class Handle>
void close_and_delete(Handle* handle) noexcept {
  handle->data = nullptr;
  uv_close(as_handle(handle), [](uv_handle_t* closed) { delete reinterpret_cast<Handle*>(closed); });
}

}  // namespace sluice::io
