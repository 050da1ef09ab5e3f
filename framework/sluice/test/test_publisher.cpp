#include <sluice/test/test_publisher.hpp>

#include <sluice/reactive/detail/channel.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace sluice::test {

using detail::Item;
using detail::Ref;

struct TestPublisherBase::State {
  void end(const std::optional<Error>& failure);

  std::mutex mutex;
  std::vector<Ref<Tap>> open;
  std::size_t subscriptions = 0;
  std::size_t cancellations = 0;
  bool ended = false;
  std::optional<Error> error;
};

/// One subscription. Its recipe keeps the State for as long as the Channel calls these functions.
class TestPublisherBase::Tap final : public detail::Channel {
 public:
  explicit Tap(State& state) : state_(state) {}

  /// Guarded by the State's mutex.
  Demand unmet = 0;

 private:
  void start() noexcept override {
    std::unique_lock lock(state_.mutex);
    if (!state_.ended) return state_.open.push_back(Ref<Tap>::share(this));
    lock.unlock();
    finish(state_.error);
  }

  void on_demand(Demand count) noexcept override {
    const std::lock_guard lock(state_.mutex);
    unmet = detail::add_demand(unmet, count);
  }

  void on_cancel() noexcept override {
    const std::lock_guard lock(state_.mutex);
    ++state_.cancellations;
    std::erase_if(state_.open, [this](const Ref<Tap>& tap) { return tap.get() == this; });
  }

  State& state_;
};

void TestPublisherBase::State::end(const std::optional<Error>& failure) {
  std::unique_lock lock(mutex);
  if (std::exchange(ended, true)) throw IllegalStateError("this TestPublisher has already ended");
  error = failure;
  const std::vector<Ref<Tap>> taps = std::exchange(open, {});
  lock.unlock();
  for (const Ref<Tap>& tap : taps) tap->finish(failure);
}

TestPublisherBase::TestPublisherBase() : state_(std::make_shared<State>()) {}

detail::Source TestPublisherBase::source() const {
  return detail::make_source({"TestPublisher"}, [state = state_](detail::Receiver& down) {
    {
      const std::lock_guard lock(state->mutex);
      ++state->subscriptions;
    }
    detail::make_ref<Tap>(*state)->subscribe(down, {.window = unbounded});
  });
}

void TestPublisherBase::publish(Item item, Deliver deliver) const {
  std::unique_lock lock(state_->mutex);
  if (state_->ended) throw IllegalStateError("this TestPublisher has already ended");
  const std::vector<Ref<Tap>> taps = state_->open;
  for (const Ref<Tap>& tap : taps) {
    if (tap->unmet > 0) detail::use_one(tap->unmet);
  }
  lock.unlock();
  for (const Ref<Tap>& tap : taps) deliver(item, &tap != &taps.back(), [&tap](Item own) { tap->push(own); });
}

void TestPublisherBase::complete() const { state_->end(std::nullopt); }

void TestPublisherBase::error(Error failure) const { state_->end(std::move(failure)); }

std::size_t TestPublisherBase::subscribers() const {
  const std::lock_guard lock(state_->mutex);
  return state_->open.size();
}

std::size_t TestPublisherBase::subscriptions() const {
  const std::lock_guard lock(state_->mutex);
  return state_->subscriptions;
}

std::size_t TestPublisherBase::cancellations() const {
  const std::lock_guard lock(state_->mutex);
  return state_->cancellations;
}

Demand TestPublisherBase::requested() const {
  const std::lock_guard lock(state_->mutex);
  Demand least = state_->open.empty() ? 0 : unbounded;
  for (const Ref<Tap>& tap : state_->open) least = std::min(least, tap->unmet);
  return least;
}

void TestPublisherBase::assert_subscribers(std::size_t count, Where where) const {
  const std::size_t actual = subscribers();
  if (actual == count) return;
  throw AssertionError(where,
                       "expected " + std::to_string(count) + " subscribers, but found " + std::to_string(actual));
}

void TestPublisherBase::assert_requested(Demand count, Where where) const {
  const auto show = [](Demand demand) { return demand == unbounded ? "unbounded" : std::to_string(demand); };
  const Demand actual = requested();
  if (actual != count) throw AssertionError(where, "expected demand of " + show(count) + ", but found " + show(actual));
}

void TestPublisherBase::assert_cancelled(Where where) const {
  if (cancellations() == 0) throw AssertionError(where, "expected a cancellation, but there was none");
}

void TestPublisherBase::assert_not_cancelled(Where where) const {
  if (cancellations() > 0) throw AssertionError(where, "expected no cancellation, but there was one");
}

}  // namespace sluice::test
