#include <sluice/data/sqlite/readers.hpp>

#include <sluice/reactive/detail/worker_thread.hpp>

#include <algorithm>
#include <iterator>

namespace sluice::data::sqlite {

/// The tasks that a thread took at one time. Those that start here share a connection and a snapshot, which saves
/// locking the file for each. All were queued before the snapshot is taken, so each sees what was committed before it.
class Readers::Round final : private Watcher {
 public:
  Round(Readers& readers, Tasks& tasks, Outbox& outbox, Instant started) noexcept
      : readers_(readers), tasks_(tasks), outbox_(outbox), started_(started) {}

  /// Returns whether the thread was brisk to the end.
  bool run() {
    while (next_ != tasks_.size()) {
      current_ = std::move(tasks_[next_++]);
      if (current_->is_cancelled() || current_->deadline < started_) {
        expire(current_);
      } else if (current_->has_started || start(*current_)) {
        answer(*current_);
      }
    }
    current_ = {};
    if (connection_) readers_.give_back(leave_connection());
    outbox_.send();
    return is_brisk_;
  }

 private:
  static constexpr Duration slow_after = std::chrono::milliseconds(2);

  bool wants_stop() noexcept override {
    if (const Instant time = std::chrono::steady_clock::now(); time >= next_look_at_queue_) {
      next_look_at_queue_ = time + time_between_looks;
      if (std::exchange(is_brisk_, false)) {
        const auto first = tasks_.begin() + static_cast<std::ptrdiff_t>(next_);
        readers_.give_back(Tasks(std::make_move_iterator(first), std::make_move_iterator(tasks_.end())), started_);
        tasks_.resize(next_);
      }
      for (const Ref<Task>& task : readers_.take_expired()) expire(task);
      outbox_.send();
    }
    return current_ && current_->is_cancelled();
  }

  void expire(const Ref<Task>& task) {
    discard(*task);
    outbox_.add_timeout(task, "one of SQLite's reading threads, of which there are max_connections");
  }

  /// Returns false if the task has gone to the writer.
  bool start(Task& task) noexcept {
    try {
      if (!connection_) {
        connection_ = readers_.borrow();
        connection_->watch(this);
        if (next_ != tasks_.size()) connection_->run(Connection::Control::begin_reading);
      }
      if (only_reads(*connection_, *task.request)) {
        task.results.read(*connection_, *task.request);
        return true;
      }
      readers_.writer_.add(current_);
      readers_.writer_.wake();
      return false;
    } catch (...) {
      task.results.fail(Error::current());
      return true;
    }
  }

  void answer(Task& task) {
    if (task.connection) task.connection->watch(this);
    task.reply = task.results.next();
    if (!task.results.needs_connection()) {
      release_connection(task);
    } else if (!task.connection) {
      keep_connection(task);
    }
    if (task.connection) task.connection->watch(nullptr);
    if (!outbox_.add(current_)) discard(task);
  }

  void keep_connection(Task& task) {
    if (readers_.streams_with_connections_ >= max_streams_with_connections) return task.results.read_ahead();
    ++readers_.streams_with_connections_;
    task.connection = leave_connection();
  }

  void release_connection(Task& task) {
    if (!task.connection) return;
    --readers_.streams_with_connections_;
    readers_.give_back(std::move(task.connection));
  }

  void discard(Task& task) {
    task.results.clear();
    release_connection(task);
  }

  /// A read that is still running keeps its snapshot.
  std::unique_ptr<Connection> leave_connection() noexcept {
    connection_->end_transaction(Connection::Control::commit);
    return std::move(connection_);
  }

  Readers& readers_;
  Tasks& tasks_;
  Outbox& outbox_;
  const Instant started_;
  Instant next_look_at_queue_ = started_ + slow_after;
  std::size_t next_ = 0;
  Ref<Task> current_;
  std::unique_ptr<Connection> connection_;
  bool is_brisk_ = true;
};

Readers::Readers(Location location, std::size_t max_threads, Lane& writer)
    : location_(std::move(location)), max_threads_(max_threads), writer_(writer) {
  const std::lock_guard lock(mutex_);
  start_thread();
}

Readers::~Readers() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  woken_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Readers::add(Ref<Task> task) {
  task->deadline = after(std::chrono::steady_clock::now(), location_.patience);
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(task));
}

void Readers::wake() noexcept {
  std::unique_lock lock(mutex_);
  if (queue_.size() <= threads_coming_soon() * tasks_per_round || is_stopping_) return;
  if (sleeping_ > summons_) {
    ++summons_;
    ++brisk_;
    lock.unlock();
    woken_.notify_one();
  } else if (threads_.size() < max_threads_) {
    call_or_drop_error([this] { start_thread(); });
  }
}

PoolStatistics Readers::statistics() const {
  const std::lock_guard lock(mutex_);
  return {.open = borrowed_ + idle_connections_.size(), .in_use = borrowed_, .waiting = queue_.size()};
}

void Readers::start_thread() {
  threads_.emplace_back([this] { work(); });
  ++brisk_;
}

void Readers::work() {
  name_this_thread("sqlite-reader");
  Tasks tasks;
  Outbox outbox;
  std::unique_lock lock(mutex_);
  while (!queue_.empty() || !is_stopping_) {
    if (queue_.empty()) {
      --brisk_;
      ++sleeping_;
      woken_.wait(lock, [this] { return summons_ > 0 || is_stopping_; });
      --sleeping_;
      if (summons_ > 0) --summons_;
      continue;
    }
    for (; !queue_.empty() && tasks.size() < tasks_per_round; queue_.pop_front())
      tasks.push_back(std::move(queue_.front()));
    const Instant started = brisk_rounds_.emplace_back(std::chrono::steady_clock::now());
    lock.unlock();
    const bool was_brisk = Round(*this, tasks, outbox, started).run();
    tasks.clear();
    lock.lock();
    if (was_brisk) {
      forget_round(started);
    } else {
      ++brisk_;
    }
  }
}

std::size_t Readers::threads_coming_soon() const noexcept {
  if (brisk_rounds_.empty()) return brisk_;
  // A round cannot tell that it is slow during one of SQLite's steps, such as the whole of a table's COUNT(*).
  const Instant long_ago = std::chrono::steady_clock::now() - std::chrono::milliseconds(20);
  const auto is_stuck = [&](Instant started) { return started < long_ago; };
  return brisk_ - static_cast<std::size_t>(std::count_if(brisk_rounds_.begin(), brisk_rounds_.end(), is_stuck));
}

void Readers::forget_round(Instant started) noexcept {
  brisk_rounds_.erase(std::find(brisk_rounds_.begin(), brisk_rounds_.end(), started));
}

Tasks Readers::take_expired() {
  const std::lock_guard lock(mutex_);
  return take_overdue(queue_);
}

void Readers::give_back(Tasks unstarted, Instant round_started) {
  {
    const std::lock_guard lock(mutex_);
    --brisk_;
    forget_round(round_started);
    queue_.insert(queue_.begin(), std::make_move_iterator(unstarted.begin()), std::make_move_iterator(unstarted.end()));
  }
  wake();
}

std::unique_ptr<Connection> Readers::borrow() {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Connection> connection;
  if (idle_connections_.empty()) {
    lock.unlock();
    connection = std::make_unique<Connection>(location_, Connection::Role::reader);
    lock.lock();
  } else {
    connection = std::move(idle_connections_.back());
    idle_connections_.pop_back();
  }
  ++borrowed_;
  return connection;
}

void Readers::give_back(std::unique_ptr<Connection> connection) {
  connection->watch(nullptr);
  const std::lock_guard lock(mutex_);
  --borrowed_;
  // Enough are kept that a steady load of streams opens none.
  if (idle_connections_.size() < max_streams_with_connections && !connection->in_transaction()) {
    idle_connections_.push_back(std::move(connection));
  }
}

}  // namespace sluice::data::sqlite
