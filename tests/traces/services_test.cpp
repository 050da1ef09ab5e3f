#include "check.hpp"

namespace traces {

TRACE("mix.lookup-with-fallbacks",
      mono::just("hello")
          .map([](std::string t) {
            for (char& c : t) c = static_cast<char>(std::toupper(c));
            return t;
          })
          .flat_map([](std::string t) { return later(20, t).filter([](auto v) { return v.starts_with("X"); }); })
          .default_if_empty("default")
          .on_error_return("fallback"))
TRACE("mix.filter-map-take-collect", flux::just(1, 2, 3, 4, 5)
                                         .filter([](auto n) { return n % 2 == 0; })
                                         .map([](auto n) { return "Number: " + show(n); })
                                         .take(3)
                                         .collect_list())
TRACE("mix.order-view-found",
      later(10, "order")
          .flat_map([](auto o) { return later(20, "customer").map([o](auto c) { return o + "/" + c; }); })
          .switch_if_empty(mono::error(err("not-found"))))
TRACE("mix.delete-then-switchIfEmpty-always-fires",
      later(10, "row")
          .flat_map([](auto) { return spy("delete", later(20, 1)).then(); })
          .switch_if_empty(mono::error(err("not-found"))))
TRACE("mix.timeout-per-attempt-recovers",
      mono::defer([n = Counter()] { return spy("call", later(n() < 3 ? 80 : 20, "ok")); })
          .timeout(50ms)
          .retry(3)
          .on_error_return("fallback"))
TRACE("mix.overall-deadline-around-backoff",
      spy("call", fail_later(10, "boom"))
          .retry_when(Retry::backoff(5, 100ms).jitter(0))
          .map([](auto i) { return "body" + show(i); })
          .timeout(250ms)
          .on_error_resume([](const Error& e) { return mono::just("gave-up " + name(e)); }))
TRACE("mix.retry-only-timeouts",
      mono::defer([n = Counter()] { return spy("call", n() < 3 ? later(500, 1) : fail_later(10, "bad-request")); })
          .timeout(50ms)
          .retry_when(Retry::backoff(5, 20ms).jitter(0).filter([](const Error& e) { return name(e) == "<timeout>"; }))
          .on_error_map([](const Error& e) { return err("api-" + name(e)); }))
TRACE("mix.ordered-enrichment",
      flux::just(30, 90, 10)
          .flat_map_sequential([](int t) { return later(t, "v" + show(t)).timeout(50ms, mono::just("late")); })
          .index()
          .map([](auto p) { return show(p.first) + ":" + p.second; }))
TRACE("mix.batched-writes-slow-sink-overflows", timed("10:1 40:2 70:3 100:4 400:complete")
                                                    .buffer_timeout(10, 20ms)
                                                    .concat_map([](auto b) { return later(100, b); })
                                                    .map([](auto b) { return b.size(); }))
TRACE("mix.pagination-stops-early",
      later(10, 1)
          .expand([](int p) { return p < 9 ? later(10, p + 1).do_on_next(logs("fetched ")) : mono::empty(); })
          .flat_map_iterable([](int p) { return std::vector{p * 10, p * 10 + 1}; })
          .take(5))
TRACE("mix.interval-into-slow-concatMap", flux::interval(10ms).concat_map([](auto i) { return later(25, i); }).take(4))
TRACE(
    "mix.polling-drops-ticks-while-busy",
    flux::interval(10ms).on_backpressure_drop(logs("dropped ")).concat_map([](auto i) { return later(25, i); }).take(3))
TRACE("mix.stream-client-disconnects", flux::range(1, 30)
                                           .delay_elements(1000ms)
                                           .do_on_next(logs("count "))
                                           .map([](auto i) { return "name" + show(i); })
                                           .do_finally([](auto t) { log("finally ", name(t)); }))
TRACE("mix.stream-slow-client", flux::interval(30ms)
                                    .map([](auto i) { return "price" + show(i); })
                                    .on_backpressure_latest()
                                    .do_on_cancel(logs("cancel")))
TRACE("mix.reconnect-and-dedupe",
      flux::defer([n = Counter()] { return n() == 1 ? timed("10:1 20:2 30:error") : timed("10:2 20:3 30:complete"); })
          .retry_when(Retry::fixed_delay(2, 100ms))
          .distinct()
          .scan([](auto a, auto b) { return a + b; }))
TRACE("mix.connection-per-attempt",
      flux::using_(
          [n = Counter()] {
            log("open");
            return n();
          },
          [](int c) { return c == 1 ? timed("10:1 20:error") : timed("10:1 20:2 30:3"); }, logs("close "))
          .retry(1)
          .take(3))
TRACE("mix.doFinally-above-retry", fail_later(10, "boom")
                                       .do_on_subscribe([] { log("subscribe"); })
                                       .do_finally([](auto t) { log("attempt ", name(t)); })
                                       .retry(1)
                                       .do_finally([](auto t) { log("overall ", name(t)); }))
TRACE("mix.transaction-rollback",
      spy("begin", later(5, "tx"))
          .then_many(flux::range(1, 3).concat_map([](int i) {
            return i == 2 ? fail_later(10, "conflict") : later(10, i);
          }))
          .then(spy("commit", later(5, "committed")))
          .on_error_resume([](const Error& e) { return spy("rollback", later(5, "x")).then(mono::error(e)); }))
TRACE("mix.hedged-request", mono::first_with_signal(spy("primary", later(200, "primary")),
                                                    spy("backup", later(30, "backup")).delay_subscription(50ms))
                                .map([](auto t) { return "from " + show(t); })
                                .timeout(150ms))
TRACE("mix.first-source-with-an-answer",
      flux::concat(spy("l1", timed("5:complete").next()), spy("l2", later(20, 2)), spy("db", later(50, 3)))
          .next()
          .default_if_empty(-1))
TRACE("mix.trace-id-reaches-inners-and-fallback",
      flux::range(1, 2)
          .concat_map([](int i) {
            if (i == 2) return fail_later(10, "boom").map([](int) { return ""; });
            return context_value("trace").flat_map([i](auto id) { return later(10, id + ":" + show(i)); });
          })
          .on_error_resume([](const Error& e) {
            return context_value("trace").map([e](auto id) { return id + ":" + name(e); });
          })
          .context_write(Context().put("trace", "t1")))
TRACE("mix.offloaded-blocking-call", mono::from_callable([] {
                                       log("query");
                                       return 3;
                                     })
                                         .subscribe_on(bounded_elastic())
                                         .flat_map_many([](auto n) { return flux::range(1, n); })
                                         .publish_on(parallel())
                                         .map([](auto i) { return "row" + show(i); }))

}  // namespace traces
