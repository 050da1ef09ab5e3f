#include <sluice/reactive/operators/resubscribe.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>
#include <sluice/reactive/detail/switching.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/operators/hop.hpp>

namespace sluice::detail {
namespace {

class RepeatStage final : public Switching {
 public:
  RepeatStage(Receiver& down, const Source& source, Demand times, const Function<bool()>& again) noexcept
      : Switching(down), source_(source), remaining_(times), wants_again_(again) {}

  void on_complete() noexcept override {
    bool again = remaining_ > 0;
    if (again && wants_again_ && !attempt([&] { again = wants_again_(); })) return;
    if (!again) return complete();
    use_one(remaining_);
    switch_to(source_);
  }

 private:
  const Source& source_;
  Demand remaining_;
  const Function<bool()>& wants_again_;
};

struct RetryCounts {
  RetrySignal count(Error error) noexcept { return {std::move(error), total++, in_a_row++}; }

  std::int64_t total = 0;
  std::int64_t in_a_row = 0;
};

class RetryStage final : public Switching {
 public:
  RetryStage(Receiver& down, const Source& source, const Retry& policy) noexcept
      : Switching(down), source_(source), policy_(policy) {}

  void on_next(Item item) noexcept override {
    counts_.in_a_row = 0;
    Switching::on_next(item);
  }

  void on_error(Error error) noexcept override {
    signal_ = counts_.count(std::move(error));
    Duration wait{};
    std::optional<Error> verdict;
    if (!attempt([&] { verdict = policy_.decide(*signal_, wait); })) return;
    if (verdict) return fail(std::move(*verdict));
    if (done()) return;
    if (wait == Duration::zero()) return try_again();
    timer_.start(wait);
  }

 private:
  void try_again() noexcept {
    if (attempt([this] { policy_.after_wait(*signal_); })) switch_to(source_);
  }

  void on_cancel() noexcept override {
    timer_.stop();
    upstream_.cancel();
  }

  const Source& source_;
  const Retry& policy_;
  RetryCounts counts_;
  std::optional<RetrySignal> signal_;
  Timer timer_{callback<&RetryStage::try_again>(this)};
};

class EndingsStage;

/// The latest ending of a source, on its way to the companion. Touched only on the source's worker.
struct Endings final : Counted {
  HeldItem latest;
  EndingsStage* reader = nullptr;
};

class EndingsStage final : public Draining<Stage> {
 public:
  EndingsStage(Receiver& down, Endings& endings) noexcept : Draining(down), endings_(endings) { endings.reader = this; }

  using Draining::drain;

 private:
  void pump() noexcept override {
    if (endings_.latest && may_produce()) emit(endings_.latest.take().item());
  }

  void on_cancel() noexcept override { endings_.reader = nullptr; }

  Endings& endings_;
};

Source endings_source(Site site, const Ref<Endings>& endings) {
  Source here = make_source(site, [site, endings](Receiver& down) {
    if (endings->reader == nullptr) return (new EndingsStage(down, *endings))->open();
    subscribe_failed(down, IllegalStateError(describe(site) + ": the companion can be subscribed only once at a time"));
  });
  return make_source(site, [here = std::move(here), home = Worker::current().mailbox()](Receiver& down) {
    subscribe_at(home, here, down);
  });
}

class CompanionStage final : public Queueing {
 public:
  CompanionStage(Receiver& down, const Site& site, const Companion& companion, bool retries)
      : Queueing(down), site_(site), make_companion_(companion), retries_(retries) {}

  void begin(const Source& source) noexcept {
    source_ = source;
    open_now();
    Source companion;
    if (stopped() || !attempt([&] { companion = make_companion_(endings_source(site_, endings_)); })) return;
    companion_.subscribe(std::move(companion), 0);
    if (!stopped()) main_.subscribe(source_, unmet());
  }

 private:
  void on_demand(Demand count) noexcept override { main_.request(count); }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &companion_) return main_.subscribe(source_, unmet());
    ++emitted_;
    counts_.in_a_row = 0;
    deliver(item);
  }

  void on_input_error(Input& from, Error error) noexcept override {
    if (&from == &companion_ || !retries_) return finish(std::move(error));
    consult(counts_.count(std::move(error)));
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &companion_ || retries_) return finish();
    consult(std::exchange(emitted_, 0));
  }

  template <class Ending>
  void consult(Ending ending) noexcept {
    hold(endings_->latest, std::move(ending));
    if (endings_->reader != nullptr) endings_->reader->drain();
    companion_.request(1);
  }

  const Site& site_;
  const Companion& make_companion_;
  const bool retries_;
  Source source_;
  const Ref<Endings> endings_ = make_ref<Endings>();
  RetryCounts counts_;
  std::int64_t emitted_ = 0;
  Input companion_{*this};
  Input main_{*this};
};

}  // namespace

Source repeat(Site site, Source source, Demand times, Function<bool()> again) {
  require_not_negative(site, "the count", times);
  return make_operator<RepeatStage>(site, source, source, times, std::move(again));
}

Source retry(Site site, Source source, Demand times) {
  require_not_negative(site, "the count", times);
  const auto last_error = [](const RetrySignal& signal) { return signal.failure; };
  return retry_when(site, std::move(source), Retry::max(times).on_retry_exhausted_throw(last_error));
}

Source retry_when(Site site, Source source, Retry policy) {
  return make_operator<RetryStage>(site, source, source, std::move(policy));
}

Source retry_when(Site site, Source source, Companion companion) {
  return make_queueing<CompanionStage>(site, std::move(source), site, std::move(companion), true);
}

Source repeat_when(Site site, Source source, Companion companion) {
  return make_queueing<CompanionStage>(site, std::move(source), site, std::move(companion), false);
}

}  // namespace sluice::detail
