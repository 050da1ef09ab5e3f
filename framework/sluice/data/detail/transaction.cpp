#include <sluice/data/detail/core.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/operators/context_write.hpp>

namespace sluice::data::detail {
namespace {

constexpr Site unnamed_step{nullptr, {}};

/// Subscribes to the beginning, the body and the commit in turn.
class TransactionStage final : public Operator {
 public:
  TransactionStage(Receiver& down, const CorePtr& core, const Source& body)
      : Operator(down), transaction_(std::make_shared<OpenTransaction>(core)), body_(body) {}

  void start() noexcept {
    open();
    if (!done()) follow(&Transaction::begin);
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    if (done()) return upstream_.cancel();
    if (phase_ != Phase::starting_body) return;
    phase_ = Phase::body;
    if (early_demand_ > 0) upstream_.request(early_demand_);
  }

  void request(Demand count) noexcept override {
    if (phase_ == Phase::body) return upstream_.request(count);
    early_demand_ = add_demand(early_demand_, count);
  }

  void on_error(Error error) noexcept override {
    end();
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    if (phase_ == Phase::beginning) return run_body();
    if (phase_ == Phase::body) return commit();
    end();
    complete();
  }

 private:
  enum class Phase { beginning, starting_body, body, committing, ended };

  void on_cancel() noexcept override {
    upstream_.cancel();
    end();
  }

  void follow(void (Transaction::*step)(Receiver&) noexcept) noexcept {
    auto subscribe = [transaction = transaction_, step](Receiver& down) { (*transaction->session.*step)(down); };
    upstream_.subscribe(make_source(unnamed_step, std::move(subscribe)), *this);
  }

  void run_body() noexcept {
    phase_ = Phase::starting_body;
    auto add = [transaction = transaction_](const Context& context) {
      return context.put(transaction->core->transaction_key, transaction);
    };
    upstream_.subscribe(context_write(unnamed_step, body_, std::move(add)), *this);
  }

  void commit() noexcept {
    if (transaction_->must_roll_back) {
      return on_error(
          TransactionError("the transaction was rolled back, because one inside it failed or was cancelled"));
    }
    phase_ = Phase::committing;
    transaction_->takes_requests = false;
    follow(&Transaction::commit);
  }

  void end() noexcept {
    if (std::exchange(phase_, Phase::ended) == Phase::ended) return;
    transaction_->takes_requests = false;
    transaction_->session->rollback();
  }

  const std::shared_ptr<OpenTransaction> transaction_;
  const Source& body_;
  Phase phase_ = Phase::beginning;
  Demand early_demand_ = 0;
};

/// A transaction inside another. Its work cannot be undone by itself, so unless it completes, the outer one is lost.
class JoinedStage final : public Operator {
 public:
  JoinedStage(Receiver& down, std::shared_ptr<OpenTransaction> outer) noexcept
      : Operator(down), outer_(std::move(outer)) {}

  void start(const Source& body) noexcept { upstream_.subscribe(body, *this); }

  void on_error(Error error) noexcept override {
    outer_->must_roll_back = true;
    fail(std::move(error));
  }

 private:
  void on_cancel() noexcept override {
    outer_->must_roll_back = true;
    upstream_.cancel();
  }

  const std::shared_ptr<OpenTransaction> outer_;
};

}  // namespace

OpenTransaction::OpenTransaction(CorePtr database)
    : core(std::move(database)), session(core->driver->transaction()), home(Worker::current().mailbox()) {}

Source in_transaction(Site site, CorePtr core, Source body) {
  return make_source(site, [core = std::move(core), body = std::move(body)](Receiver& down) {
    if (auto outer = core->current_transaction()) return (new JoinedStage(down, std::move(outer)))->start(body);
    (new TransactionStage(down, core, body))->start();
  });
}

}  // namespace sluice::data::detail
