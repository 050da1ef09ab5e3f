#pragma once

#include <sluice/data/sqlite/task.hpp>

#include <condition_variable>
#include <mutex>

namespace sluice::data::sqlite {

/// What the writer has to do. Tasks that need it to themselves wait their turn, for a limited time.
class WriterQueue final : public Lane {
 public:
  struct Work {
    /// The open transaction's tasks, and streams that have started.
    Tasks continuing;
    /// Requests outside any transaction, or else the beginning of one.
    Backlog starting;
    Tasks expired;
  };

  explicit WriterQueue(Duration patience) noexcept : patience_(patience) {}

  void add(Ref<Task> task) override;
  void wake() noexcept override { woken_.notify_one(); }
  void stop() noexcept;
  bool is_stopping() const noexcept { return is_stopping_; }
  std::size_t waiting() const;

  /// Sleeps until there is work. Returns false once stopped and empty.
  bool take(Work& work, bool may_start);
  Tasks take_expired();

 private:
  static constexpr std::size_t max_started_together = 256;

  const Duration patience_;
  std::atomic<bool> is_stopping_ = false;
  mutable std::mutex mutex_;
  std::condition_variable woken_;
  Tasks continuing_;
  Backlog waiting_;
};

}  // namespace sluice::data::sqlite
