#include <sluice/reactive.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;

TEST_CASE("a worker's thread ends only after the work it started elsewhere has been cancelled") {
  std::atomic<bool> ticking = false;
  std::atomic<bool> cancelled = false;
  const auto ticks =
      flux::interval(1ms).do_on_next([&](auto) { ticking = true; }).do_on_cancel([&] { cancelled = true; });
  std::shared_ptr<detail::Mailbox> mailbox;
  {
    const detail::WorkerThread thread("leaving");
    mailbox = thread.mailbox();
    mailbox->post([&] { ticks.subscribe_on(parallel()).publish_on(single()).subscribe(); });
    REQUIRE(support::eventually([&] { return ticking.load(); }));
  }
  CHECK(cancelled);
  CHECK_FALSE(mailbox->post([] {}));
}

TEST_CASE("a pipeline keeps its scheduler running after the last handle has gone") {
  const auto recorder = std::make_shared<support::Recorder>(2);
  flux::range(1, 2)
      .delay_elements(1ms)
      .subscribe_on(new_single("far"))
      .publish_on(new_single("near"))
      .subscribe(recorder);
  CHECK(support::eventually([&] { return recorder->signals() == "subscribe 1 2 complete"; }));
}
