#include <sluice/io/descriptor_watch.hpp>

#include <sluice/io/detail/uv.hpp>

namespace sluice::io {

DescriptorWatch::DescriptorWatch(int descriptor, detail::Callback on_ready) : on_ready_(on_ready) {
  auto handle = std::make_unique<uv_poll_t>();
  check_uv(uv_poll_init(Loop::current()->native(), handle.get(), descriptor), "cannot watch a socket");
  handle->data = this;
  handle_ = handle.release();
}

DescriptorWatch::~DescriptorWatch() { close_and_delete(handle_); }

void DescriptorWatch::wait_for(Interest interest) noexcept {
  if (std::exchange(interest_, interest) == interest) return;
  if (interest == Interest::nothing) {
    uv_poll_stop(handle_);
    return;
  }
  const int events = interest == Interest::reading ? UV_READABLE : UV_READABLE | UV_WRITABLE;
  uv_poll_start(handle_, events, [](uv_poll_t* handle, int status, int /*events*/) {
    auto& watch = *static_cast<DescriptorWatch*>(handle->data);
    // libuv stops a handle whose socket has failed, though input may be left to read.
    if (status < 0) watch.interest_ = Interest::nothing;
    watch.on_ready_();
  });
}

}  // namespace sluice::io
