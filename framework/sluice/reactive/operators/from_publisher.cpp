#include <sluice/reactive/operators/from_publisher.hpp>

#include <sluice/reactive/detail/channel.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

namespace sluice::detail {
namespace {

using Connect = Function<void(std::unique_ptr<PublisherInlet>)>;

/// Calls the publisher's Subscription only from the subscriber's worker, and lets go of it when the stream
/// ends, since it usually refers back to the subscriber.
class PublisherChannel final : public Channel {
 public:
  explicit PublisherChannel(const Connect& connect) : connect_(connect) {}

 private:
  class Inlet final : public PublisherInlet {
   public:
    explicit Inlet(Ref<PublisherChannel> channel) : channel_(std::move(channel)) {}

    void attach(std::shared_ptr<Subscription> subscription) override {
      if (!subscription) throw std::invalid_argument("on_subscribe needs a Subscription, but was given null");
      const bool taken = channel_->at_home([subscription](PublisherChannel& self) { self.attach(subscription); });
      if (!taken) subscription->cancel();
    }

    void next(Item item) override {
      // A publisher that ignores demand may be looping inside `request`, where only a cancellation can stop it.
      if (channel_->push(item) || std::exchange(refused_, true)) return;
      channel_->at_home([](PublisherChannel& self) { self.on_cancel(); });
    }

    void end(std::optional<Error> error) override {
      channel_->at_home([](PublisherChannel& self) { self.detach(); });
      channel_->finish(std::move(error));
    }

   private:
    const Ref<PublisherChannel> channel_;
    bool refused_ = false;
  };

  /// Returns false if the subscriber's worker has gone.
  template <class F>
  bool at_home(F task) {
    if (!home()->is_current()) {
      return home()->post([self = Ref<PublisherChannel>::share(this), task = std::move(task)] { task(*self); });
    }
    task(*this);
    return true;
  }

  void attach(const std::shared_ptr<Subscription>& subscription) {
    if (subscription_ || detached_) return subscription->cancel();
    subscription_ = subscription;
    if (unsent_ > 0) on_demand(std::exchange(unsent_, 0));
  }

  std::shared_ptr<Subscription> detach() {
    detached_ = true;
    return std::exchange(subscription_, nullptr);
  }

  void start() noexcept override {
    try {
      connect_(std::make_unique<Inlet>(Ref<PublisherChannel>::share(this)));
    } catch (...) {
      give_up();
    }
  }

  void on_demand(Demand count) noexcept override {
    const std::shared_ptr<Subscription> subscription = subscription_;
    if (!subscription) {
      unsent_ += count;
      return;
    }
    try {
      subscription->request(count);
    } catch (...) {
      give_up();
    }
  }

  void on_cancel() noexcept override {
    if (const auto subscription = detach()) call_or_drop_error([&] { subscription->cancel(); });
  }

  void give_up() noexcept {
    Error error = Error::current();
    on_cancel();
    finish(std::move(error));
  }

  /// The recipe's. Owning it would make a cycle with a publisher that keeps its subscriber.
  const Connect& connect_;
  std::shared_ptr<Subscription> subscription_;
  Demand unsent_ = 0;
  bool detached_ = false;
};

}  // namespace

Source publisher_source(Site site, Connect connect) {
  return make_source(site, [connect = std::move(connect)](Receiver& down) {
    make_ref<PublisherChannel>(connect)->subscribe(down, {});
  });
}

}  // namespace sluice::detail
