#include "call_table.hpp"

#include <sluice/reactive.hpp>
#include <sluice/test/blocking_detector.hpp>

#include <doctest/doctest.h>
#include <uv.h>

#include <cerrno>

namespace blocking_tests {
namespace {

using namespace sluice;
using namespace std::chrono_literals;
using test::AssertionError;
using test::BlockingDetector;

bool run_on(const Scheduler& scheduler, const detail::Function<bool()>& work) {
  return *mono::from_callable(work).subscribe_on(scheduler).block();
}

bool nap() { return usleep(1) == 0; }

TEST_CASE("each kind of blocking call is reported by its name and thread, and still does its job") {
  const Scheduler shared = new_single("shared");
  for (const std::vector<Call>& calls : {call_table(), fortified_calls()}) {
    for (const Call& call : calls) {
      const std::string expected = std::string(" ") + call.name + " on shared";
      CAPTURE(expected);
      Fixture fixture;
      BlockingDetector detector;
      CHECK(run_on(shared, [&] { return call.make(fixture); }));
      CHECK_THROWS_WITH_AS(detector.verify(), doctest::Contains(expected.c_str()), AssertionError);
    }
  }
}

TEST_CASE("only threads that other work shares are watched") {
  BlockingDetector detector;
  CHECK(nap());
  CHECK(run_on(bounded_elastic(), nap));
  CHECK_NOTHROW(detector.verify());
  for (const Scheduler& scheduler : {single(), parallel()}) {
    CHECK(run_on(scheduler, nap));
    CHECK_THROWS_AS(detector.verify(), AssertionError);
  }
}

TEST_CASE("calls that cannot wait are not reported") {
  static char buffer[1];
  const Call calls[] = {
      {"read", [](Fixture& f) { return read(f.non_blocking_socket, buffer, 1) == 1; }},
      {"write", [](Fixture& f) { return write(f.non_blocking_socket, "x", 1) == 1; }},
      {"recv", [](Fixture& f) { return recv(f.socket, buffer, 1, MSG_DONTWAIT) == 1; }},
      {"connect", [](Fixture& f) { return f.connect_client(SOCK_NONBLOCK) == 0 || errno == EINPROGRESS; }},
      {"poll", [](Fixture&) { return poll(nullptr, 0, 0) == 0; }},
      {"a closed descriptor", [](Fixture&) { return read(-1, buffer, 1) == -1 && errno == EBADF; }},
      {"a kernel file", [](Fixture&) { return std::ifstream("/proc/self/status").get() == 'N'; }},
  };
  for (const Call& call : calls) {
    CAPTURE(std::string(call.name));
    Fixture fixture;
    BlockingDetector detector;
    CHECK(run_on(single(), [&] { return call.make(fixture); }));
    CHECK_NOTHROW(detector.verify());
  }
}

TEST_CASE("idle waits, hops, starting threads and log lines are not reported") {
  BlockingDetector detector;
  const auto work = [] {
    logging::warning("a line from the blocking detector's test");
    return flux::interval(1ms)
        .take(3)
        .subscribe_on(new_parallel("fresh", usable_cores()))
        .publish_on(bounded_elastic());
  };
  CHECK(flux::defer(work).subscribe_on(single()).block_last() == 2);
  CHECK_NOTHROW(detector.verify());
}

TEST_CASE("libuv's waits, wake-ups and socket I/O are not reported") {
  Fixture fixture;
  BlockingDetector detector;
  CHECK(run_on(single(), [&] {
    uv_loop_t loop;
    uv_async_t wake_up;
    uv_timer_t timer;
    uv_pipe_t stream;
    uv_loop_init(&loop);
    uv_async_init(&loop, &wake_up, [](uv_async_t* self) { uv_close(reinterpret_cast<uv_handle_t*>(self), nullptr); });
    uv_async_send(&wake_up);
    uv_timer_init(&loop, &timer);
    uv_timer_start(&timer, [](uv_timer_t* self) { uv_close(reinterpret_cast<uv_handle_t*>(self), nullptr); }, 2, 0);
    uv_pipe_init(&loop, &stream, 0);
    uv_pipe_open(&stream, dup(fixture.socket));
    const uv_buf_t bytes = uv_buf_init(fixture.path.data(), 1);
    const int written = uv_try_write(reinterpret_cast<uv_stream_t*>(&stream), &bytes, 1);
    uv_close(reinterpret_cast<uv_handle_t*>(&stream), nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    return uv_loop_close(&loop) == 0 && written == 1;
  }));
  CHECK_NOTHROW(detector.verify());
}

TEST_CASE("AllowBlocking covers its block and no more") {
  BlockingDetector detector;
  CHECK(run_on(new_single("shared"), [] {
    {
      const AllowBlocking on_purpose;
      nap();
    }
    return sleep(0) == 0;
  }));
  CHECK_THROWS_WITH(detector.verify(), doctest::Contains("shares: sleep on shared"));
}

TEST_CASE("a detector overlooks the calls that it was told to, and another detector still sees them") {
  BlockingDetector lenient({"usleep"});
  BlockingDetector strict;
  CHECK(run_on(single(), nap));
  CHECK_NOTHROW(lenient.verify());
  CHECK_THROWS_AS(strict.verify(), AssertionError);
}

TEST_CASE("a detector that is never asked fails the test as it ends, unless the test is failing already") {
  const auto test_body = [](bool fails) {
    const BlockingDetector detector;
    run_on(single(), nap);
    if (fails) throw TimeoutError("the first failure");
  };
  CHECK_THROWS_WITH_AS(test_body(false), doctest::Contains("usleep"), AssertionError);
  CHECK_THROWS_AS(test_body(true), TimeoutError);
}

}  // namespace
}  // namespace blocking_tests
