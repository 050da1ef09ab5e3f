#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/disposable.hpp>
#include <sluice/reactive/streams.hpp>

#include <memory>

namespace sluice::detail {

/// A final subscriber without its element type. Its calls may throw.
class Consumer : public Pooled {
 public:
  virtual void on_subscribe(std::shared_ptr<Subscription> subscription) = 0;
  virtual void on_next(Item item) = 0;
  virtual void on_error(Error error) = 0;
  virtual void on_complete() = 0;
};

/// Subscribes with an empty Context. The current worker owns the subscription; outside one, see `run_on_a_worker`.
/// If `on_subscribe` or `on_next` throws, the source is cancelled and `on_error` gets the exception.
Disposable subscribe(Source source, std::unique_ptr<Consumer> consumer);

template <class T>
class SubscriberConsumer final : public Consumer {
 public:
  explicit SubscriberConsumer(std::shared_ptr<Subscriber<T>> subscriber) : subscriber_(std::move(subscriber)) {}

  void on_subscribe(std::shared_ptr<Subscription> handle) override { subscriber_->on_subscribe(std::move(handle)); }
  void on_next(Item item) override { subscriber_->on_next(item.take<Element<T>>()); }
  void on_error(Error error) override { subscriber_->on_error(std::move(error)); }
  void on_complete() override { subscriber_->on_complete(); }

 private:
  std::shared_ptr<Subscriber<T>> subscriber_;
};

struct IgnoreSignal {
  void operator()(auto&&... /*signal*/) const noexcept {}
};

struct LogError {
  void operator()(const Error& error) const noexcept { drop_error(error); }
};

/// Requests everything. The callbacks belong to one subscription, so they may be mutable.
template <class T, class OnNext, class OnError, class OnComplete>
class CallbackConsumer final : public Consumer {
 public:
  CallbackConsumer(OnNext&& next, OnError&& error, OnComplete&& complete)
      : next_(std::move(next)), error_(std::move(error)), complete_(std::move(complete)) {}

  void on_subscribe(std::shared_ptr<Subscription> handle) override { handle->request(unbounded); }

  void on_next(Item item) override {
    if constexpr (std::is_invocable_v<OnNext&, T&&>) {
      next_(item.take<T>());
    } else {
      next_(item.as<T>());
    }
  }

  void on_error(Error error) override { error_(std::move(error)); }
  void on_complete() override { complete_(); }

 private:
  OnNext next_;
  OnError error_;
  OnComplete complete_;
};

/// A Source behind the Publisher interface.
template <class T>
class SourcePublisher final : public Publisher<T> {
 public:
  explicit SourcePublisher(Source source) : source_(std::move(source)) {}

  void subscribe(std::shared_ptr<Subscriber<T>> subscriber) override {
    if (!subscriber) throw std::invalid_argument("subscribe needs a Subscriber, but was given null");
    detail::subscribe(source_, std::make_unique<SubscriberConsumer<T>>(std::move(subscriber)));
  }

 private:
  Source source_;
};

}  // namespace sluice::detail
