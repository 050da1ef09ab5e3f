#include <sluice/client/detail/prepared_call.hpp>

#include <sluice/client/detail/client_call.hpp>
#include <sluice/client/detail/loop_pools.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/hop.hpp>

namespace sluice::detail {
namespace {

class ExchangeStage final : public Stage, private ClientCall::Listener {
 public:
  ExchangeStage(Receiver& down, const PreparedCall& prepared) noexcept : Stage(down), prepared_(prepared) {}

  void request(Demand /*count*/) noexcept override {
    if (call_) return;
    ClientCall::Listener& self = *this;
    call_ = make_ref<ClientCall>(Ref<const PreparedCall>::share(&prepared_), self);
    call_->begin();
  }

 private:
  // From here the call is the response's to cancel.
  void on_response(ClientResponse response) noexcept override {
    answered_ = true;
    emit(Item::of(response));
    complete();
  }

  void on_no_response(Error error) noexcept override { fail(std::move(error)); }

  void on_cancel() noexcept override {
    if (call_ && !answered_) call_->cancel();
  }

  const PreparedCall& prepared_;
  Ref<ClientCall> call_;
  bool answered_ = false;
};

Source exchange_from_filter(std::size_t index, Ref<const PreparedCall> call) {
  if (index == call->client->filters.size()) return call;
  const Site site = call->site();
  ExchangeFunction next = [index, call](ClientRequest request) {
    return Mono<ClientResponse>(exchange_from_filter(index + 1, call->with(std::move(request))));
  };
  return defer_source(site, [index, call = std::move(call), next = std::move(next)] {
    return call->client->filters[index](call->request, next).source();
  });
}

}  // namespace

void PreparedCall::subscribe(Receiver& down) const noexcept {
  try {
    const std::shared_ptr<Mailbox>& loop = loop_for_calls();
    if (!loop->is_current()) return subscribe_at(loop, Source::share(this), down);
  } catch (...) {
    return subscribe_failed(down, Error::current());
  }
  (new ExchangeStage(with_trail(site(), down), *this))->open();
}

Source filtered_exchange(Ref<const PreparedCall> call) { return exchange_from_filter(0, std::move(call)); }

}  // namespace sluice::detail
