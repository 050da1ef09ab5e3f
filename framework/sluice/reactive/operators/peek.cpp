#include <sluice/reactive/operators/peek.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

class PeekStage final : public Operator {
 public:
  PeekStage(Receiver& down, const Observers& observers) noexcept : Operator(down), observers_(observers) {}

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    const std::optional<Error> failure = notify(observers_.subscribe);
    if (failure) upstream_.cancel();
    open();
    if (failure) end(failure);
  }

  void request(Demand count) noexcept override {
    if (const auto failure = notify(observers_.request, count)) drop_error(*failure);
    upstream_.request(count);
  }

  void on_next(Item item) noexcept override {
    emitted_ = true;
    std::optional<Error> failure = notify(observers_.next, item);
    if (!failure && observers_.is_mono) failure = notify(observers_.complete);
    if (!failure) {
      emit(item);
      if (observers_.is_mono) after_terminal();
      return;
    }
    upstream_.cancel();
    discard(item);
    end(failure);
  }

  void on_error(Error error) noexcept override { end(notify(observers_.error, error).value_or(error)); }

  void on_complete() noexcept override {
    if (emitted_ && observers_.is_mono) return end(std::nullopt);
    const std::optional<Error> failure = emitted_ ? std::nullopt : notify(observers_.empty);
    end(failure ? failure : notify(observers_.complete));
  }

 private:
  void on_cancel() noexcept override {
    if (const auto failure = notify(observers_.cancel)) drop_error(*failure);
    upstream_.cancel();
    finalize(SignalType::cancel);
  }

  void end(const std::optional<Error>& error) noexcept {
    const bool cancelled = done();
    if (error) {
      fail(*error);
    } else {
      complete();
    }
    if (cancelled) return;
    after_terminal();
    finalize(error ? SignalType::on_error : SignalType::on_complete);
  }

  void after_terminal() noexcept {
    if (std::exchange(terminated_, true)) return;
    if (const auto failure = notify(observers_.terminated)) drop_error(*failure);
  }

  void finalize(SignalType type) noexcept {
    if (const auto failure = notify(observers_.finally, type)) drop_error(*failure);
  }

  /// Returns what the observer threw.
  template <class Observer, class... Args>
  static std::optional<Error> notify(const Observer& observer, const Args&... args) noexcept {
    try {
      if (observer) observer(args...);
      return std::nullopt;
    } catch (...) {
      return Error::current();
    }
  }

  const Observers& observers_;
  bool emitted_ = false;
  bool terminated_ = false;
};

}  // namespace

Source peek(Site site, Source source, Observers observers) {
  return make_operator<PeekStage>(site, std::move(source), std::move(observers));
}

}  // namespace sluice::detail
