#include <sluice/data/sqlite/writer.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

namespace sluice::data::sqlite {
namespace {

TransactionError earlier_failure() {
  return TransactionError("an earlier statement failed, so the transaction is lost");
}

}  // namespace

Writer::Writer(const Location& location) : connection_(location, Connection::Role::writer), queue_(location.patience) {
  connection_.watch(this);
  thread_ = std::thread([this] { work(); });
}

Writer::~Writer() {
  queue_.stop();
  thread_.join();
  connection_.watch(nullptr);
}

PoolStatistics Writer::statistics() const {
  return {.open = 1, .in_use = is_in_use_ ? 1U : 0U, .waiting = queue_.waiting()};
}

bool Writer::wants_stop() noexcept {
  const Instant time = std::chrono::steady_clock::now();
  if (time >= next_look_at_queue_) {
    next_look_at_queue_ = time + time_between_looks;
    expire(take_overdue(work_.starting));
    expire(queue_.take_expired());
    outbox_.send();
  }
  if (group_.wants_stop(time) || (stoppable_ != nullptr && stoppable_->is_cancelled())) return true;
  return transaction_ ? transaction_->is_abandoned.load() : queue_.is_stopping();
}

void Writer::work() {
  name_this_thread("sqlite-writer");
  while (queue_.take(work_, !transaction_)) {
    is_in_use_ = true;
    expire(std::exchange(work_.expired, {}));
    for (const Ref<Task>& task : work_.continuing) go_on(task);
    work_.continuing.clear();
    while (const Ref<Task> task = take_next(work_.starting)) start(task);
    is_in_use_ = transaction_ || !reads_.empty();
    outbox_.send();
  }
}

void Writer::expire(const Tasks& tasks) {
  for (const Ref<Task>& task : tasks) outbox_.add_timeout(task, "SQLite's one writer");
}

void Writer::start(const Ref<Task>& task) {
  if (task->step == Task::Step::begin) return begin(task);
  if (only_reads(connection_, *task->request)) return read(task);
  finish_reads();
  // What is ready should not wait for the disk.
  outbox_.send();
  if (refuses_transactions(*task->request)) {
    stoppable_ = task.get();
    task->results.run(connection_, *task->request);
    return answer(task);
  }
  for (const Ref<Task>& write : group_.commit(task)) answer(write);
}

void Writer::begin(const Ref<Task>& task) {
  finish_reads();
  outbox_.send();
  try {
    stoppable_ = task.get();
    connection_.run(Connection::Control::begin_writing);
    transaction_ = task->transaction;
  } catch (...) {
    task->results.fail(Error::current());
  }
  answer(task);
}

void Writer::go_on(const Ref<Task>& task) {
  if (task->step != Task::Step::request) return end_transaction(task);
  if (task->is_cancelled()) return discard(task);
  if (!task->has_started) return run_in_transaction(task);
  answer(task);
}

void Writer::run_in_transaction(const Ref<Task>& task) {
  const bool is_open = task->transaction.get() == transaction_.get() && !transaction_->is_abandoned;
  const bool is_read = is_open && only_reads(connection_, *task->request);
  if (is_open && !is_read) finish_reads();
  if (!is_open || transaction_->has_failed) {
    task->results.fail(earlier_failure());
    return answer(task);
  }
  if (is_read) return read(task);
  // Stopping a write would undo the whole transaction, so its cancellation is not watched.
  task->results.run(connection_, *task->request);
  transaction_->has_failed |= task->results.error().has_value();
  answer(task);
}

void Writer::end_transaction(const Ref<Task>& task) {
  if (task->transaction.get() != transaction_.get()) return;
  for (const Ref<Task>& stream : std::exchange(reads_, {})) {
    stream->results.fail(TransactionError("the transaction ended before all of its rows were read"));
  }
  try {
    if (task->step == Task::Step::commit) {
      if (transaction_->has_failed) throw earlier_failure();
      connection_.run(Connection::Control::commit);
    }
  } catch (...) {
    task->results.fail(Error::current());
  }
  connection_.end_transaction(Connection::Control::rollback);
  transaction_ = {};
  if (task->step == Task::Step::commit) answer(task);
}

void Writer::read(const Ref<Task>& task) {
  stoppable_ = task.get();
  task->results.read(connection_, *task->request);
  if (task->results.needs_connection()) reads_.push_back(task);
  answer(task);
}

void Writer::finish_reads() {
  for (const Ref<Task>& stream : std::exchange(reads_, {})) {
    stoppable_ = stream.get();
    stream->results.read_ahead();
    note_failure(*stream);
  }
  stoppable_ = nullptr;
}

void Writer::note_failure(const Task& task) noexcept {
  if (!transaction_ || task.transaction.get() != transaction_.get()) return;
  // A read that was stopped has an error too, and has done no harm.
  transaction_->has_failed |= (task.results.error() && !task.is_cancelled()) || !connection_.in_transaction();
}

void Writer::answer(const Ref<Task>& task) {
  const bool was_reading = task->results.needs_connection();
  stoppable_ = task.get();
  task->reply = task->results.next();
  stoppable_ = nullptr;
  note_failure(*task);
  if (was_reading && !task->results.needs_connection()) forget_read(task);
  task->lane = &queue_;
  if (!outbox_.add(task)) discard(task);
}

void Writer::discard(const Ref<Task>& task) {
  if (task->results.needs_connection()) forget_read(task);
  task->results.clear();
}

void Writer::forget_read(const Ref<Task>& task) {
  std::erase_if(reads_, [&](const Ref<Task>& other) { return other.get() == task.get(); });
}

}  // namespace sluice::data::sqlite
