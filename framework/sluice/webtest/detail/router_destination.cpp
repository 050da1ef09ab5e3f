#include <sluice/webtest/detail/destination.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/web/detail/dispatcher.hpp>
#include <sluice/webtest/detail/memory_exchange.hpp>

namespace sluice::test::detail {
namespace {

/// The clients of one thread share a clock, which lasts as long as any of them. Null if the test has its own.
std::shared_ptr<VirtualTime> shared_clock() {
  thread_local std::weak_ptr<VirtualTime> latest;
  if (VirtualTime::current() != nullptr) return latest.lock();
  auto made = std::make_shared<VirtualTime>();
  latest = made;
  return made;
}

/// The routes belong to the worker, because a handler may still be running when its client is gone.
struct HostedRoutes final : Root {
  HostedRoutes(const RouterFunction& routes, std::shared_ptr<Environment> environment)
      : dispatcher(routes, environment) {}
  void abandon() noexcept override {}

  Dispatcher dispatcher;
};

class RouterDestination final : public Destination {
 public:
  RouterDestination(const RouterFunction& routes, const Limits& limits) {
    const auto environment = std::make_shared<Environment>();
    environment->home = home_;
    environment->limits = limits;
    routes_ = new HostedRoutes(routes, environment);
  }

  const std::shared_ptr<Mailbox>& home() const noexcept override { return home_; }

  VirtualTime* time() const override {
    if (home_->is_current()) return VirtualTime::current();
    throw IllegalStateError(
        "a client that is bound to a router works only on the thread and clock that it was made on");
  }

  void send(OutgoingRequest request, std::shared_ptr<Reply> reply, Duration /*timeout*/) override {
    time();
    if (!request.headers.view().contains("host")) request.headers.add("Host", "localhost");
    auto head = http::RequestHead::from_parts(request.method, request.target, request.headers.view());
    head.peer = {.bytes = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 127, 0, 0, 1}};
    serve_in_memory(routes_->dispatcher, std::move(head), std::move(request.body), std::move(reply));
  }

 private:
  const std::shared_ptr<VirtualTime> clock_ = shared_clock();
  const std::shared_ptr<Mailbox> home_ = Worker::current().mailbox();
  HostedRoutes* routes_;
};

}  // namespace

std::shared_ptr<Destination> router_destination(const RouterFunction& routes, const Limits& limits) {
  return std::make_shared<RouterDestination>(routes, limits);
}

}  // namespace sluice::test::detail
