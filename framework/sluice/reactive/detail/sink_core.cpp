#include <sluice/reactive/detail/sink_core.hpp>

#include <sluice/reactive/detail/broadcast_listener.hpp>
#include <sluice/reactive/detail/pipe.hpp>

namespace sluice::detail {
namespace {

class UnicastSink final : public SinkCore {
 public:
  UnicastSink(Site site, Demand capacity)
      : SinkCore(site), pipe_(make_ref<Pipe>(OverflowStrategy{capacity, OverflowStrategy::WhenFull::refuse})) {}

  void subscribe(Receiver& down) const noexcept override { pipe_->subscribe(down, site()); }
  EmitResult push(Item item) const noexcept override { return pipe_->push(item); }
  EmitResult finish(std::optional<Error> error) const noexcept override { return pipe_->finish(std::move(error)); }
  std::size_t subscriber_count() const noexcept override { return pipe_->is_subscribed() ? 1 : 0; }

 private:
  const Ref<Pipe> pipe_;
};

class BroadcastSink final : public SinkCore {
 public:
  BroadcastSink(Site site, const BroadcastRules& rules) : SinkCore(site), broadcast_(make_ref<Broadcast>(rules)) {}

  void subscribe(Receiver& down) const noexcept override {
    auto* listener = new BroadcastListener(down);
    listener->open();
    if (listener->done()) return;
    broadcast_->attach(*listener);
    listener->start();
  }

  EmitResult push(Item item) const noexcept override { return broadcast_->push(item); }
  EmitResult finish(std::optional<Error> error) const noexcept override { return broadcast_->finish(std::move(error)); }
  std::size_t subscriber_count() const noexcept override { return broadcast_->subscriber_count(); }

 private:
  const Ref<Broadcast> broadcast_;
};

}  // namespace

void SinkCore::push_or_fail(Item item) const noexcept {
  if (push(item) != EmitResult::fail_overflow) return;
  finish(OverflowError(describe(site()) + " was given a value that it had no demand or room for; " +
                       "use try_emit_next to handle that yourself"));
}

void SinkCore::fail_or_log(const Error& error) const noexcept {
  if (finish(error) != EmitResult::ok) drop_error(error);
}

Ref<const SinkCore> unicast_sink(Site site, Demand capacity) {
  if (capacity < 0) throw std::invalid_argument(describe(site) + ": the capacity cannot be negative");
  return make_ref<UnicastSink>(site, capacity);
}

Ref<const SinkCore> broadcast_sink(Site site, const BroadcastRules& rules) {
  check(site, rules);
  return make_ref<BroadcastSink>(site, rules);
}

}  // namespace sluice::detail
