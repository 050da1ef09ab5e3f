#pragma once

#include <pthread.h>

namespace sluice::detail {

/// A reader-writer lock in which readers cannot starve a writer, and a thread cannot wait for itself.
class SharedLock {
 public:
  enum class Access { read, write };

  class Guard {
   public:
    /// A thread that holds the lock may read again. It gets IllegalStateError if it asks to write.
    Guard(SharedLock& lock, Access access);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    /// Null if an outer guard holds it.
    SharedLock* held_;
    const Guard* outer_;
  };

  SharedLock() noexcept;
  SharedLock(const SharedLock&) = delete;
  SharedLock& operator=(const SharedLock&) = delete;
  ~SharedLock();

 private:
  pthread_rwlock_t native_{};
};

}  // namespace sluice::detail
