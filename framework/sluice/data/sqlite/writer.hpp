#pragma once

#include <sluice/data/engine.hpp>
#include <sluice/data/sqlite/group_commit.hpp>
#include <sluice/data/sqlite/writer_queue.hpp>

#include <thread>

namespace sluice::data::sqlite {

/// The one connection that writes, and its thread. It also reads for the open transaction, and for a database in
/// memory. SQLite shows a running read what its own connection writes, so such reads are finished before each write.
class Writer final : private Watcher {
 public:
  explicit Writer(const Location& location);
  /// Finishes the queued tasks first.
  ~Writer();

  Lane& lane() noexcept { return queue_; }
  PoolStatistics statistics() const;

 private:
  bool wants_stop() noexcept override;
  void work();
  void expire(const Tasks& tasks);
  void start(const Ref<Task>& task);
  void begin(const Ref<Task>& task);
  void go_on(const Ref<Task>& task);
  void run_in_transaction(const Ref<Task>& task);
  void end_transaction(const Ref<Task>& task);
  void read(const Ref<Task>& task);
  void finish_reads();
  void note_failure(const Task& task) noexcept;
  void answer(const Ref<Task>& task);
  void discard(const Ref<Task>& task);
  void forget_read(const Ref<Task>& task);

  Connection connection_;
  WriterQueue queue_;
  WriterQueue::Work work_;
  WriteGroup group_{connection_, work_.starting};
  Outbox outbox_;
  Ref<TransactionState> transaction_;
  /// Streams that have a cursor on the connection.
  Tasks reads_;
  const Task* stoppable_ = nullptr;
  Instant next_look_at_queue_;
  std::atomic<bool> is_in_use_ = false;
  std::thread thread_;
};

}  // namespace sluice::data::sqlite
