#include <sluice/reactive/operators/block.hpp>

#include <sluice/reactive/detail/caller_worker.hpp>
#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

struct BlockingReceiver final : Receiver {
  explicit BlockingReceiver(HeldItem& result) noexcept : last(result) {}

  void on_subscribe(StagePtr stage) noexcept override {
    upstream.adopt(std::move(stage));
    upstream.request(unbounded);
  }

  void on_next(Item item) noexcept override { last.hold(item); }
  void on_error(Error failure) noexcept override { error = std::move(failure); }
  void on_complete() noexcept override {}

  HeldItem& last;
  std::optional<Error> error;
  Upstream upstream;
};

}  // namespace

void block(const Site& site, Source source, Duration timeout, HeldItem& last) {
  if (this_thread.must_not_block) {
    throw IllegalStateError(describe(site) +
                            " would stall a thread that other work shares; return the Mono or Flux instead, "
                            "or move the call with subscribe_on(bounded_elastic())");
  }
  const CallerWorker worker;
  BlockingReceiver receiver(last);
  const Instant deadline = timeout == forever ? Instant::max() : after(worker->now(), timeout);
  receiver.upstream.subscribe(std::move(source), receiver);
  while (receiver.upstream.active()) {
    if (deadline != Instant::max() && worker->now() >= deadline) {
      receiver.upstream.retire();
      throw TimeoutError(describe(site) + " got no end within " +
                         std::to_string(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()) + " ms");
    }
    worker->wait(deadline);
    worker->take_turn();
  }
  // Retired stages may point into the recipe that the receiver is about to let go.
  worker->free_retired();
  if (receiver.error) receiver.error->rethrow();
}

}  // namespace sluice::detail
