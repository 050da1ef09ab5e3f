#pragma once

#include <sluice/reactive/detail/broadcast.hpp>
#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {

/// One subscription to a Broadcast. It normally has no place of its own in the log, and is fed by its branch.
class BroadcastListener final : public Draining<Stage>, public ListLink {
 public:
  explicit BroadcastListener(Receiver& down) noexcept : Draining(down) {}
  ~BroadcastListener() override;

  /// After `Broadcast::attach`: delivers what is there. `on_leave`, if set, is called when it ends or cancels.
  void start(Function<void()> on_leave = {}) noexcept;

  // For the Broadcast and the branch.

  /// It is owed the elements from index `first` on, and before them those from `history`, if that is set.
  void join(Ref<BroadcastBranch> branch, Demand first, BroadcastLog::Cursor history) noexcept;
  void offer(BroadcastLog::Entry& entry) noexcept;
  void wake() noexcept;
  BroadcastBranch& branch() const noexcept { return *branch_; }
  BroadcastLog::Cursor& own_cursor() noexcept { return own_; }

 private:
  void pump() noexcept override;
  void on_cancel() noexcept override;

  void catch_up() noexcept;
  bool copy(BroadcastLog::Entry& entry, HeldItem& into) noexcept;
  void send(HeldItem value) noexcept;
  void update_appetite() noexcept;
  void end(const Error* error) noexcept;
  void leave() noexcept;

  const Context context_ = Context::current();
  Ref<BroadcastBranch> branch_;
  Function<void()> on_leave_;
  /// The branch's entries before this index are not for it.
  Demand first_ = 0;
  /// Set while it reads at its own pace, behind its branch.
  BroadcastLog::Cursor own_;
  /// Best effort: elements that were accepted while the Broadcast still took it to have demand.
  ItemQueue owed_;
  /// The last of the branch's rounds that can hold such elements.
  Demand owed_until_ = -1;
  bool ready_ = false;
  bool bounded_ = false;
  bool sending_ = false;
};

/// The subscribers of one Broadcast on one worker, in the order they came. It reads the log for them all.
class BroadcastBranch final : public Counted {
 public:
  BroadcastBranch(Ref<Broadcast> broadcast, BroadcastLog::Cursor start) noexcept;

  /// From another thread, under the Broadcast's lock.
  void wake_from_afar() noexcept;

  // The rest is for its own worker.

  /// Delivers what can be delivered. It works in rounds, each of which starts with an exchange of news.
  void drain() noexcept;
  /// Drains if the Broadcast's idea of its appetite is out of date.
  void report() noexcept;

  void add(BroadcastListener& listener) noexcept;
  void remove(BroadcastListener& listener) noexcept;
  /// Changes the counts of listeners that have demand, and whose demand is bounded.
  void count(int ready, int bounded) noexcept;

  bool empty() const noexcept { return size_ == 0; }
  Demand round() const noexcept { return round_; }
  /// Whether it will offer no more elements, and if so with which error, if any.
  bool has_ended() const noexcept { return ended_; }
  const Error* error() const noexcept { return error_; }

  Broadcast& broadcast() const noexcept { return *broadcast_; }
  const Mailbox* mailbox() const noexcept { return mailbox_.get(); }
  BroadcastLog::Cursor& cursor() noexcept { return cursor_; }
  Appetite& reported() noexcept { return reported_; }

 private:
  void run_round() noexcept;
  Appetite appetite() const noexcept { return {ready_ > 0, ready_ < size_, bounded_ > 0}; }
  bool is_held_up() const noexcept;
  template <class F>
  void for_each_listener(F visit) noexcept;

  const Ref<Broadcast> broadcast_;
  const std::shared_ptr<Mailbox> mailbox_;
  std::atomic<bool> posted_ = false;
  BroadcastLog::Cursor cursor_;
  Appetite reported_;
  List<BroadcastListener> listeners_;
  BroadcastListener* next_to_visit_ = nullptr;
  int size_ = 0;
  int ready_ = 0;
  int bounded_ = 0;
  Demand round_ = 0;
  const Error* error_ = nullptr;
  bool ended_ = false;
  bool draining_ = false;
  bool again_ = false;
  bool prepaid_ = false;
  Job resume_{callback<&BroadcastBranch::drain>(this)};
};

}  // namespace sluice::detail
