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
  explicit PublisherChannel(Connect connect) : connect_(std::move(connect)) {}

 private:
  class Inlet final : public PublisherInlet {
   public:
    explicit Inlet(Ref<PublisherChannel> channel) : channel_(std::move(channel)) {}

    void attach(std::shared_ptr<Subscription> subscription) override {
      channel_->at_home(
          [subscription = std::move(subscription)](PublisherChannel& self) { self.attach(subscription); });
    }

    void next(Item item) override { channel_->push(item); }

    void end(std::optional<Error> error) override {
      channel_->at_home([](PublisherChannel& self) { self.detach(); });
      channel_->finish(std::move(error));
    }

   private:
    const Ref<PublisherChannel> channel_;
  };

  template <class F>
  void at_home(F task) {
    if (home()->is_current()) return task(*this);
    home()->post([self = Ref<PublisherChannel>::share(this), task = std::move(task)] { task(*self); });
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

  const Connect connect_;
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
