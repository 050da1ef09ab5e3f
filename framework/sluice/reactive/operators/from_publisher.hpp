#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/streams.hpp>

#include <memory>
#include <optional>

namespace sluice::detail {

/// Takes a user-written Publisher's signals, from any thread.
class PublisherInlet {
 public:
  virtual ~PublisherInlet() = default;
  virtual void attach(std::shared_ptr<Subscription> subscription) = 0;
  virtual void next(Item item) = 0;
  virtual void end(std::optional<Error> error) = 0;
};

/// Calls `connect` for each subscription. Demand passes through, at most 256 at a time.
Source publisher_source(Site site, Function<void(std::unique_ptr<PublisherInlet>)> connect);

template <class T>
class InletSubscriber final : public Subscriber<T> {
 public:
  explicit InletSubscriber(std::unique_ptr<PublisherInlet> inlet) : inlet_(std::move(inlet)) {}

  void on_subscribe(std::shared_ptr<Subscription> subscription) override { inlet_->attach(std::move(subscription)); }
  void on_next(Element<T> value) override { inlet_->next(Item::of(value)); }
  void on_error(Error error) override { inlet_->end(std::move(error)); }
  void on_complete() override { inlet_->end(std::nullopt); }

 private:
  std::unique_ptr<PublisherInlet> inlet_;
};

template <class T>
Source from_publisher(Site site, std::shared_ptr<Publisher<T>> publisher) {
  if (!publisher) throw std::invalid_argument(describe(site) + ": the Publisher is null");
  return publisher_source(site, [publisher = std::move(publisher)](std::unique_ptr<PublisherInlet> inlet) {
    publisher->subscribe(std::make_shared<InletSubscriber<T>>(std::move(inlet)));
  });
}

}  // namespace sluice::detail
