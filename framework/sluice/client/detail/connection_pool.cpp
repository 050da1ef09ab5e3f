#include <sluice/client/detail/connection_pool.hpp>

#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {

/// One connection, from the attempt to open it until it closes.
class ConnectionPool::Slot final : public Pooled, public ListLink, private Dialler::Events {
 public:
  explicit Slot(ConnectionPool& pool) : pool_(pool) {
    ++pool_.slots_;
    ++pool_.dialling_;
    Dialler::Events& events = *this;
    dialler_ = std::make_unique<Dialler>(pool_.plan_, events);
    pool_.unavailable_.push_back(*this);
  }

  http::ClientConnection& connection() const noexcept { return *connection_; }

  void close() noexcept {
    if (connection_) return connection_->close();
    end_dialling();
    on_closed();
  }

 private:
  void on_dialled(std::unique_ptr<http::ClientConnection> connection, bool multiplexes) noexcept override {
    end_dialling();
    connection_ = std::move(connection);
    pool_.expects_multiplexing_ = multiplexes;
    on_capacity_changed();
    // A waiter is served in this turn, or the connection would count as one that has been idle.
    pool_.serve();
  }

  void on_dial_failed(const NoConnection& failure) noexcept override {
    close();
    pool_.on_dial_failed(failure);
  }

  void on_capacity_changed() noexcept override {
    set_greeting(!connection_->knows_capacity());
    pool_.file(*this);
    if (pool_.waiting_ > 0) pool_.serve_later();
    if (!connection_->is_idle()) return;
    idle_until_ = after(now(), pool_.idle_timeout_);
    if (!idle_limit_.running()) watch_idleness();
  }

  void on_closed() noexcept override {
    set_greeting(false);
    idle_limit_.stop();
    unlink();
    --pool_.slots_;
    pool_.serve_later();
    Worker::current().retire(this);
  }

  void end_dialling() noexcept {
    --pool_.dialling_;
    dialler_->stop();
    Worker::current().retire(dialler_.release());
  }

  void set_greeting(bool greeting) noexcept {
    if (std::exchange(is_greeting_, greeting)) --pool_.greeting_;
    if (greeting) ++pool_.greeting_;
  }

  void watch_idleness() noexcept {
    const ContextScope no_context;
    idle_limit_.start_at(idle_until_);
  }

  void on_idle_limit() noexcept {
    if (!connection_->is_idle()) return;
    if (now() < idle_until_) return watch_idleness();
    connection_->close();
  }

  ConnectionPool& pool_;
  std::unique_ptr<Dialler> dialler_;
  std::unique_ptr<http::ClientConnection> connection_;
  bool is_greeting_ = false;
  Instant idle_until_;
  /// Left alone while its deadline only moves later.
  Timer idle_limit_{callback<&Slot::on_idle_limit>(this)};
};

bool PoolWaiter::is_being_dialled_for() const noexcept {
  const std::size_t dialling = pool_->dialling_;
  if (dialling >= pool_->waiting_ || (dialling > 0 && pool_->expects_multiplexing_)) return true;
  const PoolWaiter* each = pool_->waiters_.front();
  for (std::size_t ahead = 0; ahead < dialling; ++ahead, each = pool_->waiters_.after(*each)) {
    if (each == this) return true;
  }
  return false;
}

void PoolWaiter::stop_waiting() noexcept {
  if (!is_waiting()) return;
  unlink();
  --pool_->waiting_;
}

ConnectionPool::ConnectionPool(DialPlan plan, const WebClientSettings& settings, Function<void()> on_unused)
    : plan_(std::move(plan)),
      max_connections_(settings.max_connections),
      idle_timeout_(settings.idle_timeout),
      on_unused_(std::move(on_unused)),
      expects_multiplexing_(plan_.may_multiplex()) {}

ConnectionPool::~ConnectionPool() {
  while (waiting_ > 0) next_waiter().on_no_connection({NoConnection::Kind::shutting_down, "its loop is shutting down"});
  while (slots_ > 0) (available_.empty() ? unavailable_ : available_).front()->close();
}

void ConnectionPool::acquire(PoolWaiter& waiter) noexcept {
  if (waiting_ == 0 && !available_.empty()) return lend(waiter);
  waiter.pool_ = this;
  waiters_.push_back(waiter);
  ++waiting_;
  serve_later();
}

void ConnectionPool::close_idle_connections() noexcept {
  for (Slot* slot = available_.front(); slot != nullptr;) {
    Slot& present = *std::exchange(slot, available_.after(*slot));
    if (present.connection().is_idle()) present.close();
  }
}

void ConnectionPool::lend(PoolWaiter& waiter) noexcept {
  Slot& slot = *available_.front();
  // Filed first, since starting a call runs users' code, which may start another.
  if (slot.connection().capacity() <= 1) unavailable_.push_back(slot);
  waiter.on_connection(slot.connection());
  if (!slot.linked() || slot.connection().capacity() == 0) return;
  file(slot);
  if (waiting_ > 0) serve_later();
}

PoolWaiter& ConnectionPool::next_waiter() noexcept {
  --waiting_;
  return *waiters_.pop_front();
}

void ConnectionPool::serve_later() noexcept {
  const ContextScope no_context;
  serving_.schedule();
}

void ConnectionPool::serve() noexcept {
  // Those who join meanwhile have a turn of their own, so a call that fails and retries at once cannot hold the loop.
  for (std::size_t turns = waiting_; turns > 0 && waiting_ > 0 && !available_.empty(); --turns) lend(next_waiter());
  if (waiting_ > 0 && !available_.empty()) return serve_later();
  const std::size_t wanted = expects_multiplexing_ ? std::min<std::size_t>(waiting_, 1) : waiting_;
  while (dialling_ + greeting_ < wanted && slots_ < max_connections_) new Slot(*this);
  if (slots_ > 0) return;
  serving_.stop();
  on_unused_();
}

void ConnectionPool::file(Slot& slot) noexcept {
  if (slot.connection().capacity() == 0) return unavailable_.push_back(slot);
  // A list grows only at its back, so the others go round behind it.
  reordering_.push_back(slot);
  reordering_.splice_back(available_);
  available_.splice_back(reordering_);
}

void ConnectionPool::on_dial_failed(const NoConnection& failure) noexcept {
  // With no other connection in sight, the rest would only fail one at a time, each after as long a wait.
  std::size_t failing = slots_ == 0 ? waiting_ : (waiting_ > dialling_ ? 1 : 0);
  for (; failing > 0 && waiting_ > 0; --failing) next_waiter().on_no_connection(failure);
}

}  // namespace sluice::detail
