#pragma once

#include <sluice/data/engine.hpp>
#include <sluice/data/sqlite/task.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace sluice::data::sqlite {

/// The threads and connections for reads outside transactions.
///
/// Waking a thread costs more than a small query, so one thread takes all that is queued. If that proves slow, it
/// gives back the tasks that it has not begun, and wakes another. A stream has a connection, but between its blocks it
/// has no thread. A wait for a thread times out.
class Readers final : public Lane {
 public:
  /// `writer` gets what turns out not to be a read.
  Readers(Location location, std::size_t max_threads, Lane& writer);
  /// Finishes the queued tasks first.
  ~Readers();

  void add(Ref<Task> task) override;
  void wake() noexcept override;
  PoolStatistics statistics() const;

 private:
  class Round;

  /// Streams past this many are read ahead, and keep no connection.
  static constexpr std::size_t max_streams_with_connections = 64;
  static constexpr std::size_t tasks_per_round = 128;

  void work();
  void start_thread();
  /// A thread has found its round slow.
  void give_back(Tasks unstarted, Instant round_started);
  Tasks take_expired();
  // These two require the lock.
  std::size_t threads_coming_soon() const noexcept;
  void forget_round(Instant started) noexcept;
  std::unique_ptr<Connection> borrow();
  void give_back(std::unique_ptr<Connection> connection);

  const Location location_;
  const std::size_t max_threads_;
  Lane& writer_;
  std::atomic<std::size_t> streams_with_connections_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable woken_;
  Backlog queue_;
  std::vector<std::unique_ptr<Connection>> idle_connections_;
  std::size_t borrowed_ = 0;
  std::vector<std::thread> threads_;
  std::size_t sleeping_ = 0;
  /// Wake-ups that no thread has yet answered.
  std::size_t summons_ = 0;
  /// Threads that will look at the queue soon.
  std::size_t brisk_ = 0;
  /// When each of those that is in a round began it.
  std::vector<Instant> brisk_rounds_;
  bool is_stopping_ = false;
};

}  // namespace sluice::data::sqlite
