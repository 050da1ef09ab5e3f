#include <sluice/reactive/operators/share.hpp>

#include <sluice/reactive/detail/caller_worker.hpp>
#include <sluice/reactive/detail/shared_run.hpp>

namespace sluice::detail {
namespace {

/// Holds the present run, and replaces it when it is of no use to a new subscriber.
class SharedSource final : public Connectable {
 public:
  SharedSource(Source source, SharingRules rules)
      : Connectable(rules.site), source_(std::move(source)), rules_(std::move(rules)) {
    check(site(), rules_.broadcast);
  }

  void subscribe(Receiver& down) const noexcept override {
    join(down, std::nullopt, [](Standing /*previous*/, Demand /*holders*/) { return false; });
  }

  Disposable connect() const override {
    Disposable handle;
    run_on_a_worker([&] {
      Ref<SharedRun> replaced;
      std::unique_lock lock(mutex_);
      if (run_->standing() != Standing::usable) replaced = renew();
      const Ref<SharedRun> run = run_;
      lock.unlock();
      handle = run->connect(source_);
    });
    return handle;
  }

  Source auto_connect(Site site, Demand count) const override {
    if (count <= 0) connect();
    return make_source(site, [self = shared(), count, arrivals = std::make_unique<Demand>(0)](Receiver& down) {
      self->join(down, std::nullopt, [&](Standing previous, Demand /*holders*/) {
        const Demand arrival = ++*arrivals;
        return arrival == count || (arrival > count && previous == Standing::disconnected);
      });
    });
  }

  Source ref_count(Site site, Demand count, Duration grace) const override {
    if (count <= 0 || grace < Duration::zero()) {
      throw std::invalid_argument(describe(site) + ": the count must be at least 1, and the grace period not negative");
    }
    return make_source(site, [self = shared(), count, grace](Receiver& down) {
      self->join(down, grace, [count](Standing /*previous*/, Demand holders) { return holders == count; });
    });
  }

 private:
  using Standing = SharedRun::Standing;

  /// With a `grace` period the subscriber is one of the run's holders. `should_connect` is called under the lock,
  /// with the standing of the run that was there when the subscriber came.
  template <class F>
  void join(Receiver& down, std::optional<Duration> grace, F should_connect) const noexcept {
    auto* listener = new BroadcastListener(down);
    listener->open();
    if (listener->done()) return;

    Ref<SharedRun> replaced;
    Demand holders = 0;
    std::unique_lock lock(mutex_);
    const Standing previous = run_->admit(*listener, grace ? &holders : nullptr);
    if (previous != Standing::usable) {
      replaced = renew();
      run_->admit(*listener, grace ? &holders : nullptr);
    }
    const bool connects = should_connect(previous, holders) || previous == Standing::expired;
    const Ref<SharedRun> run = run_;
    lock.unlock();

    Function<void()> on_leave;
    if (grace) on_leave = [run, grace] { run->release_holder(*grace); };
    listener->start(std::move(on_leave));
    if (connects) run->connect(source_);
  }

  /// Returns the old run, whose elements must not be destroyed under the lock.
  Ref<SharedRun> renew() const { return std::exchange(run_, make_ref<SharedRun>(rules_)); }
  Ref<const SharedSource> shared() const noexcept { return Ref<const SharedSource>::share(this); }

  const Source source_;
  const SharingRules rules_;
  mutable std::mutex mutex_;
  mutable Ref<SharedRun> run_ = make_ref<SharedRun>(rules_);
};

}  // namespace

Ref<const Connectable> publish(Site site, Source source, Copier copy, Demand prefetch) {
  if (prefetch <= 0) throw std::invalid_argument(describe(site) + ": prefetch must be at least 1");
  return make_ref<SharedSource>(std::move(source), SharingRules{site, {copy, Pace::slowest}, prefetch});
}

Ref<const Connectable> replay(Site site, Source source, Copier copy, Demand history, Duration ttl) {
  // With no history there is nothing to read ahead into, so it paces itself as `publish` does.
  constexpr Demand window_without_history = 256;
  const BroadcastRules rules{copy, history == 0 ? Pace::slowest : Pace::own, unbounded, history, ttl};
  const Demand window = history == 0 ? window_without_history : history;
  return make_ref<SharedSource>(std::move(source), SharingRules{site, rules, window, fixed_ttl(site, ttl)});
}

Ref<const Connectable> replay_result(Site site, Source source, Copier copy, TimeToLive ttl) {
  return make_ref<SharedSource>(std::move(source),
                                SharingRules{site, single_result_rules(copy), unbounded, std::move(ttl)});
}

TimeToLive fixed_ttl(const Site& site, Duration ttl) {
  if (ttl < Duration::zero()) throw std::invalid_argument(describe(site) + ": the time to live cannot be negative");
  return [ttl](const Item* /*value*/, const Error* /*error*/) { return ttl; };
}

}  // namespace sluice::detail
