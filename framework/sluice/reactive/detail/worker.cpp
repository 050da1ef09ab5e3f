#include <sluice/reactive/detail/worker.hpp>

#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/error.hpp>

#include <algorithm>

namespace sluice::detail {

constinit thread_local ThreadState this_thread = {};

Root::Root() noexcept { Worker::current().roots_.push_back(*this); }

void Root::retire() noexcept {
  if (!linked()) return;
  unlink();
  Worker::current().retire(this);
}

Worker::Worker() : mailbox_(std::make_shared<Mailbox>()) {}

Worker::~Worker() = default;

Instant Worker::now() const noexcept { return std::chrono::steady_clock::now(); }

void Worker::take_turn() noexcept {
  this_thread.budget = turn_budget;
  if (mailbox_->has_mail()) read_mail();
  if (!timers_.empty()) fire_timers();
  // Jobs get a budget of their own, so that busy timers cannot starve sources that have yielded.
  this_thread.budget = turn_budget;
  if (!jobs_.empty()) run_jobs();
  if (!closing_jobs_.empty()) run_closing_jobs();
  free_retired();
  this_thread.budget = turn_budget;
}

bool Worker::has_ready_work() const noexcept { return has_jobs() || mailbox_->has_mail(); }

void Worker::wait(Instant limit) const {
  Dispatch::before_waiting();
  if (!has_ready_work()) mailbox_->wait_until(std::min(limit, next_deadline()));
}

bool Worker::is_in_use() const noexcept { return !roots_.empty() || mailbox_->is_held(); }

bool Worker::try_close() noexcept { return roots_.empty() && !has_jobs() && mailbox_->try_close(); }

bool Worker::try_recycle() {
  // Counting through a copy orders this after whatever an earlier holder posted.
  const bool is_unreachable = std::shared_ptr<Mailbox>(mailbox_).use_count() == 2;
  if (is_unreachable && !is_in_use() && !has_ready_work()) return true;
  if (!try_close()) return false;
  mailbox_ = std::make_shared<Mailbox>();
  return true;
}

void Worker::shut_down() noexcept {
  for (;;) {
    while (Root* root = roots_.pop_front()) {
      root->abandon();
      retire(root);
    }
    take_turn();
    if (!roots_.empty()) continue;
    if (try_close()) return;
    wait();
  }
}

void Worker::free_retired() noexcept {
  // Stages go before the recipes that they point into. A destructor may retire more of either.
  while (!retired_.empty() || !retired_refs_.empty()) {
    if (retired_.empty()) {
      const Ref<const Counted> last = std::move(retired_refs_.back());
      retired_refs_.pop_back();
    } else {
      const Pooled* last = retired_.back();
      retired_.pop_back();
      delete last;
    }
  }
}

void Worker::read_mail() noexcept {
  for (const Mailbox::Letter& letter : mailbox_->take_all()) {
    {
      const Dispatch dispatch(letter.context);
      call_or_drop_error(letter.task);
    }
    // The next letter may be a long computation, which what this one has finished should not wait for.
    free_retired();
  }
}

void Worker::fire_timers() noexcept {
  // The cap lets I/O through when very many timers are due, or one keeps starting itself with no delay.
  constexpr int timers_per_turn = 128;
  const Instant time = now();
  for (int fired = 0; fired < timers_per_turn && timers_.next_deadline() <= time; ++fired) timers_.fire_next();
}

void Worker::run_jobs() noexcept {
  List<Job> due;
  due.splice_back(jobs_);
  while (this_thread.budget > 0 && !due.empty()) due.pop_front()->run();
  // Jobs that the budget did not reach go first next turn, so busy sources take turns.
  due.splice_back(jobs_);
  jobs_.splice_back(due);
}

void Worker::run_closing_jobs() noexcept {
  // Each costs budget, so that a chain of them cannot hold the turn open.
  this_thread.budget = turn_budget;
  while (this_thread.budget-- > 0 && !closing_jobs_.empty()) closing_jobs_.pop_front()->run();
}

}  // namespace sluice::detail
