#include <sluice/reactive/operators/flat_map.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {
namespace {

class FlatMapStage final : public Draining<Operator> {
 public:
  FlatMapStage(Receiver& down, const Function<Source(Item)>& inner_for, Demand concurrency, Demand prefetch) noexcept
      : Draining(down), inner_for_(inner_for), concurrency_(concurrency), prefetch_(prefetch) {}

  ~FlatMapStage() override {
    while (const Inner* inner = inners_.pop_front()) delete inner;
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    Operator::on_subscribe(std::move(upstream));
    upstream_.request(concurrency_);
  }

  void on_next(Item item) noexcept override {
    Source source;
    try {
      source = inner_for_(item);
    } catch (...) {
      return on_error(Error::current());
    }
    if (done() || error_) return;
    if (can_skip_queue()) {
      bool taken = false;
      run_exclusively([&] { taken = source->give_all(std::min<Demand>(demand_, this_thread.budget + 1), taker_); });
      if (taken) return request_another_inner();
    }
    subscribe_inner(std::move(source));
  }

  void take(Item item) noexcept {
    if (error_) return discard(item);
    if (this_thread.budget > 0) --this_thread.budget;
    use_one(demand_);
    emit(item);
  }

  [[gnu::noinline]] void subscribe_inner(Source source) noexcept {
    auto* inner = new Inner(*this);
    inners_.push_back(*inner);
    inner->subscribing = true;
    inner->upstream.subscribe(std::move(source), *inner);
    inner->subscribing = false;
    // No call into an inner that ended while subscribing is left on the stack, so it need not wait to be freed.
    if (!inner->linked()) delete inner;
  }

  void on_error(Error error) noexcept override {
    if (done() || error_) return drop_error(error);
    error_ = std::move(error);
    cancel_sources();
    drain();
  }

  void on_complete() noexcept override {
    outer_completed_ = true;
    drain();
  }

 private:
  struct Inner final : Receiver, Pooled, ListLink {
    explicit Inner(FlatMapStage& owner) noexcept : parent(owner) {}

    void on_subscribe(StagePtr stage) noexcept override {
      upstream.adopt(std::move(stage));
      if (parent.done() || parent.error_) return upstream.cancel();
      upstream.request(parent.prefetch_);
    }

    void on_next(Item item) noexcept override { parent.on_inner_next(*this, item); }
    void on_error(Error error) noexcept override { parent.on_error(std::move(error)); }

    void on_complete() noexcept override {
      completed = true;
      if (queued == 0) parent.finish(*this);
    }

    FlatMapStage& parent;
    Upstream upstream;
    Demand queued = 0;
    Demand consumed = 0;
    bool completed = false;
    bool subscribing = false;
  };

  struct Taker final : ItemTaker {
    explicit Taker(FlatMapStage& owner) noexcept : parent(owner) {}
    void take(Item item) noexcept override { parent.take(item); }
    FlatMapStage& parent;
  };

  bool can_skip_queue() const noexcept { return demand_ > 0 && !draining() && values_.empty(); }

  void emit_directly(Item item) noexcept {
    use_one(demand_);
    run_exclusively([&] { emit(item); });
  }

  void on_inner_next(Inner& inner, Item item) noexcept {
    if (can_skip_queue()) {
      emit_directly(item);
      return refill(inner);
    }
    Inner* sender = &inner;
    values_.push(item);
    senders_.push(Item::of(sender));
    ++inner.queued;
    drain();
  }

  void refill(Inner& inner) noexcept {
    if (++inner.consumed == refill_point(prefetch_)) inner.upstream.request(std::exchange(inner.consumed, 0));
  }

  void finish(Inner& inner) noexcept {
    inner.unlink();
    if (!inner.subscribing) Worker::current().retire(&inner);
    if (outer_completed_) return drain();
    request_another_inner();
  }

  void request_another_inner() noexcept {
    if (concurrency_ != unbounded) upstream_.request(1);
  }

  void pump() noexcept override {
    while (!error_ && !values_.empty() && claim()) {
      Inner& inner = *senders_.pop().item().as<Inner*>();
      emit(values_.pop().item());
      if (--inner.queued == 0 && inner.completed) {
        finish(inner);
      } else {
        refill(inner);
      }
    }
    if (error_) {
      values_.discard();
      fail(*error_);
    } else if (outer_completed_ && inners_.empty()) {
      complete();
    }
  }

  void on_cancel() noexcept override {
    cancel_sources();
    values_.discard();
  }

  void cancel_sources() noexcept {
    upstream_.cancel();
    // Cancelling one inner can end others, so the list is not walked in place.
    List<Inner> remaining;
    remaining.splice_back(inners_);
    while (Inner* inner = remaining.front()) {
      inners_.push_back(*inner);
      inner->upstream.cancel();
    }
  }

  const Function<Source(Item)>& inner_for_;
  const Demand concurrency_;
  const Demand prefetch_;
  /// Owned. An inner stays until it has completed and its elements have left the queue.
  List<Inner> inners_;
  ItemQueue values_;
  /// The Inner* that sent each of `values_`.
  ItemQueue senders_;
  Taker taker_{*this};
  std::optional<Error> error_;
  bool outer_completed_ = false;
};

}  // namespace

Source flat_map(Site site, Source source, Function<Source(Item)> inner_for, Demand concurrency, Demand prefetch) {
  require_positive(site, "concurrency", concurrency);
  require_positive(site, "prefetch", prefetch);
  return make_operator<FlatMapStage>(site, std::move(source), std::move(inner_for), concurrency, prefetch);
}

}  // namespace sluice::detail
