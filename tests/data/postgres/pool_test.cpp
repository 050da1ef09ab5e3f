#include <sluice/reactive/detail/mailbox.hpp>

#include <future>

#include "fixture.hpp"

namespace postgres_test {
namespace {

TEST_CASE("postgres: the pool is bounded for all loops and threads together, and each query has its own connection") {
  const Site site({.max_connections = 3});
  site.close_gate();
  std::vector<Running> queries;
  for (const Scheduler& where : {new_loop(), new_loop(), bounded_elastic(), parallel(), immediate()}) {
    for (int i = 0; i < 4; ++i) queries.emplace_back(site.through_gate().subscribe_on(where));
  }
  CHECK(site.has_at_gate(3));
  CHECK(eventually([&] { return site.db.statistics().waiting == 17; }));
  site.open_gate();
  for (const Running& query : queries) CHECK(query.gets("0 complete"));
  CHECK(site.sessions() == 3);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a loop that is stuck keeps no idle connection from the others") {
  const Site site({.max_connections = 2});
  const Scheduler first = new_loop();
  flux::range(0, 20).flat_map([&](int) { return site.db.ping(); }).subscribe_on(first).block_last();
  std::promise<void> release;
  first.pool()->lease().mailbox->post([released = release.get_future().share()] { released.wait(); });

  site.close_gate();
  const Running both(flux::range(0, 2).flat_map([&](int) { return site.through_gate(); }).subscribe_on(new_loop()));
  CHECK(site.has_at_gate(2));
  site.open_gate();
  CHECK(both.gets("complete"));
  release.set_value();
}

TEST_CASE("postgres: a loop that always has queries waiting does not starve another") {
  const Site site({.max_connections = 2});
  const Running greedy(flux::range(0, 2'000'000'000)
                           .flat_map([&](int) { return site.db.ping(); }, 16)
                           .then(mono::just(0))
                           .subscribe_on(new_loop()));
  REQUIRE(eventually([&] { return site.db.statistics().waiting > 8; }));
  const auto modest = flux::range(0, 20).concat_map([&](int) { return site.number("SELECT 1"); });
  CHECK(modest.subscribe_on(new_loop()).count().block() == 20);
  CHECK(greedy.signals().empty());
  greedy.cancel();
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a wait for the pool times out, having done nothing") {
  const Site site({.max_connections = 2, .acquire_timeout = 100ms});
  site.outside.run("ALTER DATABASE " + site.outside.run("SELECT current_database()") + " SET lock_timeout = 0");
  site.close_gate();
  const Running holders(flux::range(0, 2).flat_map([&](int) { return site.through_gate().retry(); }));
  REQUIRE(site.has_at_gate(2));
  const Mono<int> insert = site.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
  const Mono<int> by_id =
      Repository<Note>(site.db, "notes").find_by_id(1).map([](const Note& note) { return note.id; });
  for (const Mono<int>& work : {insert, site.db.transaction(insert), by_id, site.endless().next()}) {
    CHECK(has(failure<TimeoutError>(work), "all 2 of max_connections are in use"));
  }
  site.open_gate();
  CHECK(site.comes_to_rest());
  CHECK(site.notes() == "0");
}

TEST_CASE("postgres: a wait for a lock times out too, but not that for another replica's migration") {
  const Site site({.acquire_timeout = 100ms});
  const auto connected = [&] { return *site.db.ping().then(mono::just(true)).on_error_return(false).block(); };
  REQUIRE(eventually(connected));
  site.close_gate();
  CHECK(has(failure<TimeoutError>(site.through_gate()), "lock timeout"));

  site.outside.run("SELECT pg_advisory_lock(126909663503205)");
  const Running migration(site.db.migrate({{1, "", "CREATE TABLE seen AS SELECT current_setting('lock_timeout')"}}));
  CHECK(site.comes_to(1, "wait_event = 'advisory' AND now() - query_start > '300 ms'"));
  site.outside.run("SELECT pg_advisory_unlock_all()");
  CHECK(migration.gets("1 complete"));
  CHECK(site.outside.run("TABLE seen") == "100ms");
}

TEST_CASE("postgres: block() works from many plain threads at once") {
  const Site site({.max_connections = 2});
  const Mono<int> insert = site.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
  std::vector<std::future<void>> threads;
  threads.reserve(6);
  for (int i = 0; i < 6; ++i) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (int round = 0; round < 10; ++round) {
        insert.block();
        site.db.transaction(insert.then(site.db.sql("SELECT id FROM notes").all<int>().count())).block();
      }
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  CHECK(site.notes() == "120");
}

TEST_CASE("postgres: cancelling stops the statement on the server, and keeps the connection") {
  const Site site;
  const int process = *site.number("SELECT pg_backend_pid()").block();
  site.close_gate();
  const Mono<int> write = site.number("INSERT INTO notes (body) SELECT " + Site::gate + " RETURNING id");
  const Mono<int> before = site.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
  const Flux<int> stream = site.db.sql("SELECT " + Site::gate).all<int>();
  for (const Flux<int>& work :
       {write.flux(), stream, site.db.transaction(before.then(write)).flux(), site.db.transaction(stream)}) {
    const Running running(work);
    REQUIRE(site.has_at_gate(1));
    running.cancel();
    CHECK(site.comes_to_rest());
  }
  site.open_gate();
  CHECK(site.notes() == "0");
  CHECK(site.number("SELECT pg_backend_pid()").block() == process);
}

TEST_CASE("postgres: a cancellation never hits the connection's next statement") {
  const Site site({.max_connections = 2});
  const auto round = [&](int i) {
    // The statement ends at about the time when the request to cancel it arrives.
    const Mono<int> slow = site.number("SELECT length(pg_sleep(0.005)::text)");
    return slow.timeout(std::chrono::microseconds(50 * i), mono::just(0)).then(slow);
  };
  CHECK(flux::range(1, 100).flat_map(round, 4).subscribe_on(new_loop()).count().block() == 100);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a long batch that is cancelled or fails part-way leaves nothing") {
  const Site site;
  const auto batch = [&](const std::string& body) {
    Sql insert = site.db.sql("INSERT INTO notes SELECT :id, CASE WHEN :id = 1500 THEN " + body + " END");
    for (int id = 1; id <= 3000; ++id) insert = std::move(insert).bind("id", id).add();
    return insert.rows_updated().map([](std::int64_t count) { return static_cast<int>(count); });
  };
  CHECK(has(failure<ValueError>(batch("1 / (:id - 1500)")), "division by zero"));

  site.close_gate();
  const Running blocked(batch(Site::gate));
  REQUIRE(site.has_at_gate(1));
  blocked.cancel();
  site.open_gate();
  CHECK(site.comes_to_rest());
  // If the gate opened before the cancellation was heard, the whole may have gone through.
  CHECK((site.notes() == "0" || site.notes() == "3000"));

  site.outside.run("DELETE FROM notes");
  const Mono<int> quick = batch("0");
  for (int delay = 0; delay < 20; ++delay) {
    quick.timeout(std::chrono::microseconds(500 * delay + 1), mono::just(0)).block();
    REQUIRE(site.comes_to_rest());
    const std::string kept = site.outside.run("WITH gone AS (DELETE FROM notes RETURNING 1) SELECT count(*) FROM gone");
    CHECK((kept == "0" || kept == "3000"));
  }
  CHECK(quick.block() == 3000);
}

TEST_CASE("postgres: a loop that shuts down stops its work and gives up its connections") {
  const Site site({.max_connections = 3});
  site.close_gate();
  {
    const io::Loop loop("short-lived");
    loop.mailbox()->post([&] {
      const Mono<int> insert = site.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
      site.db.transaction(insert.then(mono::never<int>())).subscribe();
      for (int i = 0; i < 5; ++i) site.through_gate().subscribe();
      Repository<Note>(site.db, "notes").find_by_id(1).subscribe();
    });
    REQUIRE(site.has_at_gate(2));
  }
  CHECK(site.comes_to_rest());
  CHECK(site.number("SELECT count(*) FROM notes").block() == 0);
}

}  // namespace
}  // namespace postgres_test
