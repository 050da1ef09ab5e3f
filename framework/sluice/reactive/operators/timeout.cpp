#include <sluice/reactive/operators/timeout.hpp>

#include <sluice/reactive/detail/queueing.hpp>
#include <sluice/reactive/detail/switching.hpp>

namespace sluice::detail {
namespace {

class TimeoutStage final : public Switching {
 public:
  TimeoutStage(Receiver& down, const Site& site, Duration limit, bool each, const Source& fallback) noexcept
      : Switching(down), site_(site), limit_(limit), each_(each), fallback_(fallback) {
    timer_.start(limit_);
  }

  void on_next(Item item) noexcept override {
    timer_.stop();
    Switching::on_next(item);
    if (each_ && !has_switched() && !done()) timer_.start(limit_);
  }

  void on_error(Error error) noexcept override {
    timer_.stop();
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    timer_.stop();
    complete();
  }

 private:
  void on_cancel() noexcept override {
    timer_.stop();
    upstream_.cancel();
  }

  void on_time() noexcept {
    if (fallback_) return switch_to(fallback_);
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(limit_).count();
    cancel_and_fail(TimeoutError(describe(site_) + ": no signal within " + std::to_string(milliseconds) + " ms"));
  }

  const Site& site_;
  const Duration limit_;
  const bool each_;
  const Source& fallback_;
  Timer timer_{callback<&TimeoutStage::on_time>(this)};
};

class TimeoutBySignalStage final : public Queueing {
 public:
  TimeoutBySignalStage(Receiver& down, const Site& site, const Source& first, const SourceFor& limit_after,
                       const Source& fallback) noexcept
      : Queueing(down), site_(site), first_(first), limit_after_(limit_after), fallback_(fallback) {}

  void begin(const Source& source) noexcept {
    open_now();
    if (!stopped()) limit_.subscribe(first_, unbounded);
    if (!stopped() && !expired_) main_.subscribe(source, unmet());
  }

 private:
  void on_demand(Demand count) noexcept override { (expired_ ? replacement_ : main_).request(count); }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &limit_) return on_input_complete(from);
    limit_.cancel();
    Source next_limit;
    std::optional<Error> failure;
    try {
      if (limit_after_ && !expired_) next_limit = limit_after_(item);
    } catch (...) {
      failure = Error::current();
    }
    deliver(item);
    if (failure) return finish(std::move(failure));
    if (next_limit && !stopped()) limit_.subscribe(std::move(next_limit), unbounded);
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from != &limit_) return finish();
    if (!fallback_) return finish(TimeoutError(describe(site_) + ": no signal before the limit"));
    limit_.cancel();
    main_.cancel();
    expired_ = true;
    if (!stopped()) replacement_.subscribe(fallback_, unmet());
  }

  const Site& site_;
  const Source& first_;
  const SourceFor& limit_after_;
  const Source& fallback_;
  Input limit_{*this};
  Input main_{*this};
  Input replacement_{*this};
  bool expired_ = false;
};

}  // namespace

Source timeout(Site site, Source source, Duration limit, bool each, Source fallback) {
  return make_operator<TimeoutStage>(site, std::move(source), site, limit, each, std::move(fallback));
}

Source timeout(Site site, Source source, Source first, SourceFor limit_after, Source fallback) {
  return make_queueing<TimeoutBySignalStage>(site, std::move(source), site, std::move(first), std::move(limit_after),
                                             std::move(fallback));
}

}  // namespace sluice::detail
