#include <sluice/web/detail/shared_lock.hpp>

#include <sluice/reactive/error.hpp>

namespace sluice::detail {
namespace {

thread_local const SharedLock::Guard* innermost_guard = nullptr;

}  // namespace

SharedLock::SharedLock() noexcept {
  pthread_rwlockattr_t attributes;
  pthread_rwlockattr_init(&attributes);
#ifdef __GLIBC__
  pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
  pthread_rwlock_init(&native_, &attributes);
  pthread_rwlockattr_destroy(&attributes);
}

SharedLock::~SharedLock() { pthread_rwlock_destroy(&native_); }

SharedLock::Guard::Guard(SharedLock& lock, Access access) : held_(&lock), outer_(innermost_guard) {
  for (const Guard* guard = outer_; guard != nullptr; guard = guard->outer_) {
    if (guard->held_ == &lock) held_ = nullptr;
  }
  if (access == Access::write) {
    if (held_ == nullptr) throw IllegalStateError("a Shared cannot be changed inside its own read or update");
    pthread_rwlock_wrlock(&lock.native_);
  } else if (held_ != nullptr) {
    pthread_rwlock_rdlock(&lock.native_);
  }
  innermost_guard = this;
}

SharedLock::Guard::~Guard() {
  innermost_guard = outer_;
  if (held_ != nullptr) pthread_rwlock_unlock(&held_->native_);
}

}  // namespace sluice::detail
