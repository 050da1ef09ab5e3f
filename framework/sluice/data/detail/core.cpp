#include <sluice/data/detail/core.hpp>

#include <sluice/data/detail/row_type.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/operators/hop.hpp>

namespace sluice::data::detail {
namespace {

/// A base, so that the transaction outlives the driver's stage.
struct KeepsTransaction {
  std::shared_ptr<OpenTransaction> kept;
};

class RowStage final : private KeepsTransaction, public Operator, private ItemTaker {
 public:
  RowStage(Receiver& down, const RowType* type, std::shared_ptr<OpenTransaction> transaction) noexcept
      : KeepsTransaction{std::move(transaction)}, Operator(down), type_(type) {}

  void on_next(Item item) noexcept override {
    if (type_ == nullptr) return emit(item);
    attempt([&] { read_row(item.as<Row>(), *type_, *this); });
  }

 private:
  void take(Item element) noexcept override { emit(element); }

  const RowType* const type_;
};

class Execution final : public Recipe {
 public:
  Execution(Site site, CorePtr core, Ref<const Request> request, const RowType* type) noexcept
      : Recipe(site), core_(std::move(core)), request_(std::move(request)), type_(type) {}

  void subscribe(Receiver& subscriber) const noexcept override {
    std::shared_ptr<OpenTransaction> transaction = core_->current_transaction();
    const bool has_ended = transaction && !transaction->takes_requests;
    if (transaction && !has_ended && !transaction->home->is_current()) {
      return subscribe_at(transaction->home, Source::share(this), subscriber);
    }
    Receiver& down = with_trail(site(), subscriber);
    if (has_ended) {
      return subscribe_failed(down, TransactionError("the transaction that this statement belongs to has ended"));
    }
    Session& session = transaction ? static_cast<Session&>(*transaction->session) : *core_->driver;
    session.execute(request_, *new RowStage(down, type_, std::move(transaction)));
  }

 private:
  const CorePtr core_;
  const Ref<const Request> request_;
  const RowType* const type_;
};

std::string new_transaction_key() {
  static std::atomic<std::uint64_t> databases = 0;
  return "sluice.transaction." + std::to_string(++databases);
}

}  // namespace

Core::Core(std::shared_ptr<Driver> opened) : driver(std::move(opened)), transaction_key(new_transaction_key()) {}

std::shared_ptr<OpenTransaction> Core::current_transaction() const {
  if (this_thread.context == nullptr) return nullptr;
  return Context::current().get_or(transaction_key, std::shared_ptr<OpenTransaction>());
}

Source execute(Site site, CorePtr core, Ref<const Request> request, const RowType* type) {
  return make_ref<Execution>(site, std::move(core), std::move(request), type);
}

}  // namespace sluice::data::detail
