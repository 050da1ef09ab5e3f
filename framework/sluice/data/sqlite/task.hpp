#pragma once

#include <sluice/data/sqlite/results.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

#include <atomic>
#include <deque>
#include <vector>

namespace sluice::data::sqlite {

struct Task;
using Tasks = std::vector<Ref<Task>>;
/// Tasks that wait for their turn, in order of arrival.
using Backlog = std::deque<Ref<Task>>;

/// Takes from the front those that are cancelled or past their deadline.
Tasks take_overdue(Backlog& backlog);
/// Takes the first that is not cancelled, if any, and drops those before it. They must hold no connection.
Ref<Task> take_next(Backlog& backlog) noexcept;

/// How often a thread that is busy with one statement looks for tasks that are overdue.
inline constexpr Duration time_between_looks = std::chrono::milliseconds(5);

/// Threads that run tasks. Safe from any thread.
class Lane {
 public:
  /// Queues a task without waking anyone, so that all the tasks of a loop's turn share one wake-up.
  virtual void add(Ref<Task> task) = 0;
  virtual void wake() noexcept = 0;

 protected:
  ~Lane() = default;
};

struct TransactionState final : Counted {
  /// Nobody wants its work any longer.
  std::atomic<bool> is_abandoned = false;
  /// Only for the writer.
  bool has_failed = false;
};

/// One subscription's work. It goes to a lane, comes home with a reply, and goes again if that was not the last.
struct Task final : Counted {
  enum class Step { request, begin, commit, rollback };
  /// `resting` is between replies. Whoever ends that state must send the task to its lane.
  enum class State { away, resting, cancelled };

  bool is_cancelled() const noexcept { return state.load(std::memory_order_relaxed) == State::cancelled; }

  // Fixed once it is first queued.
  Step step = Step::request;
  Ref<const Request> request;
  Ref<TransactionState> transaction;
  std::shared_ptr<Mailbox> home;

  std::atomic<State> state = State::away;

  // These change hands with the task.
  Lane* lane = nullptr;
  bool has_started = false;
  Reply reply;

  // Only for the lanes.
  /// Of its wait in a Backlog.
  Instant deadline;
  /// A write that must not share a commit.
  bool runs_alone = false;
  /// The one that a stream keeps, if it is not on the writer's.
  std::unique_ptr<Connection> connection;
  Results results;

  /// Only for `home`. Its function is null once the subscription is over.
  Callback on_reply{};
};

/// Replies that a thread has yet to send. Those for one worker go in one letter.
class Outbox {
 public:
  /// Takes a task that has its reply. Returns false if it was cancelled, which leaves the caller to clear its results.
  bool add(const Ref<Task>& task);
  /// Ends a task that has waited too long for `awaited`.
  void add_timeout(const Ref<Task>& task, const char* awaited);
  void send();

 private:
  Tasks tasks_;
};

}  // namespace sluice::data::sqlite
