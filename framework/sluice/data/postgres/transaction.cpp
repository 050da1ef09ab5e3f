#include <sluice/data/postgres/transaction.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/answer.hpp>
#include <sluice/data/postgres/cursor.hpp>
#include <sluice/data/postgres/loan.hpp>
#include <sluice/data/postgres/threads.hpp>

#include <algorithm>

namespace sluice::data::postgres {
namespace {

class Turn;

/// Gives a transaction's connection to one Turn at a time. It is touched only on its loop.
class TurnQueue final : Borrower {
 public:
  explicit TurnQueue(std::shared_ptr<Pool> pool) noexcept : Borrower(std::move(pool)) {}

  using Borrower::acquire;
  using Borrower::loan;

  void add(Turn& turn) noexcept;
  /// If it is running, it runs on unheard, since stopping it would fail the transaction.
  void remove(Turn& turn) noexcept;
  /// Gives the connection back, which rolls back what is not committed, and refuses the turns that are left.
  void end(Error refusal) noexcept;
  void end() noexcept { end(TransactionError("the transaction has ended")); }

  Cursor new_cursor() { return Cursor(++cursors_); }

 private:
  void on_acquired() noexcept override;
  void on_reply(const Reply& reply) noexcept override;
  void on_end(std::optional<Error> error) noexcept override;
  void advance() noexcept;

  List<Turn> waiting_;
  Turn* running_ = nullptr;
  std::optional<Error> refusal_;
  std::size_t cursors_ = 0;
  bool is_busy_ = false;
  bool is_advancing_ = false;
};

/// A request in a transaction.
class Turn : public Answer, public ListLink {
 public:
  Turn(std::shared_ptr<TurnQueue> queue, Ref<const Request> request, Receiver& down) noexcept
      : Answer(down, std::move(request)), queue_(std::move(queue)) {}

  void begin() noexcept {
    open();
    if (!done()) queue_->add(*this);
  }

  virtual void start() noexcept { queue_->loan()->run(asked(), Delivery::in_pieces); }
  virtual void succeed() noexcept { finish(); }

 protected:
  void on_cancel() noexcept override { queue_->remove(*this); }

  const std::shared_ptr<TurnQueue> queue_;
};

class BeginTurn final : public Turn {
 public:
  using Turn::Turn;

 private:
  void start() noexcept override { queue_->acquire(Need::connection); }

  void succeed() noexcept override {
    queue_->loan()->defer(asked()->commands.front().statement);
    finish();
  }

  void on_cancel() noexcept override {
    Turn::on_cancel();
    queue_->end();
  }
};

class ScriptTurn final : public Turn {
 public:
  using Turn::Turn;

 private:
  void start() noexcept override { queue_->loan()->run_script(asked()->commands.front().statement->sql); }
};

class CommitTurn final : public Turn {
 public:
  using Turn::Turn;

 private:
  void start() noexcept override {
    queue_->loan()->let_finish();
    Turn::start();
  }

  void succeed() noexcept override {
    queue_->end();
    finish();
  }
};

/// A stream, which takes a turn for each batch and so holds up nothing while it has no demand.
class CursorTurn final : public Turn {
 public:
  using Turn::Turn;

 private:
  static constexpr std::size_t batch_bytes = std::size_t{512} << 10;

  void start() noexcept override {
    const bool is_first = !cursor_;
    if (is_first) cursor_ = queue_->new_cursor();
    queue_->loan()->run(is_first ? cursor_->open(asked()->commands.front(), batch_rows_) : cursor_->fetch(batch_rows_),
                        Delivery::whole);
  }

  void succeed() noexcept override {
    if (rows_.size() < batch_rows_) {
      close_cursor();
      return finish();
    }
    batch_rows_ = std::clamp<std::size_t>(batch_bytes * rows_.size() / rows_.bytes(), 1, 8 * batch_rows_);
    is_fetching_ = false;
    offer_rows();
  }

  void on_hungry() noexcept override {
    if (!std::exchange(is_fetching_, true)) queue_->add(*this);
  }

  void on_cancel() noexcept override {
    Turn::on_cancel();
    close_cursor();
  }

  void close_cursor() noexcept {
    if (cursor_ && queue_->loan() != nullptr) queue_->loan()->defer(cursor_->close());
    cursor_.reset();
  }

  std::optional<Cursor> cursor_;
  /// Small until the rows' size is known.
  std::size_t batch_rows_ = 32;
  bool is_fetching_ = true;
};

void TurnQueue::add(Turn& turn) noexcept {
  waiting_.push_back(turn);
  advance();
}

void TurnQueue::remove(Turn& turn) noexcept {
  turn.unlink();
  if (running_ == &turn) running_ = nullptr;
}

void TurnQueue::end(Error refusal) noexcept {
  if (!refusal_) refusal_ = std::move(refusal);
  release();
  is_busy_ = false;
  if (running_ != nullptr) waiting_.push_back(*std::exchange(running_, nullptr));
  advance();
}

void TurnQueue::on_acquired() noexcept {
  is_busy_ = false;
  std::exchange(running_, nullptr)->succeed();
}

void TurnQueue::on_reply(const Reply& reply) noexcept {
  if (running_ != nullptr) running_->gather(reply);
}

void TurnQueue::on_end(std::optional<Error> error) noexcept {
  Turn* const turn = std::exchange(running_, nullptr);
  is_busy_ = false;
  if (!error) {
    // Only a commit, or a script that has one in it, ends the transaction. What followed would commit by itself.
    if (!loan()->is_in_transaction()) refusal_ = TransactionError("the transaction has ended");
    if (turn != nullptr) turn->succeed();
    return advance();
  }
  refusal_ = error->is<ConnectionError>()
                 ? *error
                 : TransactionError(std::string("the transaction was rolled back after an error: ") + error->what());
  release();
  // The cause goes first, so that it is what a subscriber to several of them sees.
  if (turn != nullptr) turn->finish(std::move(error));
  advance();
}

void TurnQueue::advance() noexcept {
  if (std::exchange(is_advancing_, true)) return;
  while (!is_busy_ && !waiting_.empty()) {
    Turn& turn = *waiting_.pop_front();
    if (refusal_) {
      turn.finish(refusal_);
    } else {
      running_ = &turn;
      is_busy_ = true;
      turn.start();
    }
  }
  is_advancing_ = false;
}

class PooledTransaction final : public detail::Transaction {
 public:
  explicit PooledTransaction(std::shared_ptr<Pool> pool) : queue_(std::make_shared<TurnQueue>(std::move(pool))) {}

  void begin(Receiver& down) noexcept override {
    loop_ = nearest_loop();
    take_turn<BeginTurn>(request_for({own_statement("begin")}, Expect::script), down);
  }

  void execute(Ref<const Request> request, Receiver& down) noexcept override {
    if (request->expect == Expect::script) return take_turn<ScriptTurn>(std::move(request), down);
    if (suits_cursor(*request)) return take_turn<CursorTurn>(std::move(request), down);
    take_turn<Turn>(std::move(request), down);
  }

  void commit(Receiver& down) noexcept override {
    take_turn<CommitTurn>(request_for({own_statement("commit")}, Expect::script), down);
  }

  void rollback() noexcept override {
    if (!loop_) return;
    if (loop_->is_current()) return queue_->end();
    loop_->post([queue = queue_] { queue->end(); });
  }

 private:
  template <class Kind>
  void take_turn(Ref<const Request> request, Receiver& down) noexcept {
    Receiver& answered = answered_to(down, request->expect);
    subscribe_on_loop(loop_, answered, [queue = queue_, request = std::move(request)](Receiver& receiver) {
      (new Kind(queue, request, receiver))->begin();
    });
  }

  const std::shared_ptr<TurnQueue> queue_;
  std::shared_ptr<Mailbox> loop_;
};

}  // namespace

std::shared_ptr<detail::Transaction> make_transaction(std::shared_ptr<Pool> pool) {
  return std::make_shared<PooledTransaction>(std::move(pool));
}

}  // namespace sluice::data::postgres
