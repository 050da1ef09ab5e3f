#include "fixture.hpp"

namespace postgres_test {
namespace {

const std::string held_back = "wait_event = 'ClientWrite'";

Flux<int> series(const Site& site, int last) {
  return site.db.sql("SELECT generate_series(1, :last)").bind("last", last).all<int>();
}

TEST_CASE("postgres: a stream with no demand holds the server back, and goes on when asked") {
  const Site site;
  const Running stream(site.endless().filter([](int i) { return i % 10'000 == 1; }), 1);
  CHECK(site.comes_to(1, held_back));
  CHECK(stream.gets("1 "));
  stream.request(1);
  CHECK(stream.gets("1 10001 "));
  stream.cancel();
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a short result gives its connection back without waiting for demand") {
  const Site site;
  const Running stream(series(site, 3), 1);
  CHECK(stream.gets("1"));
  CHECK(site.comes_to_rest());
  stream.request(2);
  CHECK(stream.gets("1 2 3 complete"));
}

TEST_CASE("postgres: a stream that fails part-way gives earlier rows and then the error") {
  const Site site;
  const Running stream(site.db.sql("SELECT n + 0 / (100 - n) FROM generate_series(1, 200) AS n").all<int>());
  CHECK(stream.gets("error(division by zero)"));
  CHECK(stream.signals().starts_with("1 2 3 "));
}

TEST_CASE("postgres: streams never take the last connection") {
  const Site site({.max_connections = 3});
  std::vector<Running> streams;
  streams.reserve(6);
  for (int i = 0; i < 6; ++i) streams.emplace_back(site.endless(), 1);
  const auto started = [&] {
    return std::count_if(streams.begin(), streams.end(), [](const Running& each) { return !each.signals().empty(); });
  };
  CHECK(eventually([&] { return started() == 2; }));
  CHECK(site.number("INSERT INTO notes DEFAULT VALUES RETURNING id").block() == 1);
  CHECK(site.db.transaction(series(site, 10'000).count()).block() == 10'000);
  CHECK(series(site, 4096).count().block() == 4096);
  CHECK(eventually([&] { return site.db.statistics().waiting == 4 && site.db.statistics().in_use == 2; }));
  CHECK(started() == 2);

  for (const Running& each : streams) {
    if (each.signals().empty()) continue;
    each.cancel();
    break;
  }
  CHECK(eventually([&] { return started() == 3; }));
  streams.clear();
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a stream that does not fit on the last connection has done nothing, and waits for its own") {
  const Site site({.max_connections = 2});
  site.outside.run(
      "CREATE FUNCTION add_note() RETURNS int LANGUAGE sql AS 'INSERT INTO notes DEFAULT VALUES RETURNING id'");
  const Running holder(site.endless(), 1);
  REQUIRE(holder.gets("1"));
  const Running writer(site.db.sql("SELECT add_note()").all<int>());
  const Running large(series(site, 4097).count().map([](std::int64_t count) { return static_cast<int>(count); }));
  REQUIRE(eventually([&] { return site.db.statistics().waiting == 2; }));
  CHECK(has(failure<SqlError>(site.db.sql("SELECT missing").all<int>().count()), "does not exist"));
  CHECK(site.notes() == "0");
  holder.cancel();
  CHECK(writer.gets("1 complete"));
  CHECK(large.gets("4097 complete"));
}

TEST_CASE("postgres: a stream that gets no place times out, and says why") {
  const Site site({.max_connections = 2, .acquire_timeout = 200ms});
  const Running holder(site.endless().retry(), 1);
  REQUIRE(holder.gets("1"));
  const auto is_for_want_of_place = [&] {
    return has(failure<TimeoutError>(site.endless().next()), "other streams hold");
  };
  // On a slow machine an earlier wait may end while the last connection is being opened.
  CHECK(eventually(is_for_want_of_place));
}

TEST_CASE("postgres: a stream for each row works while the outer streams hold every place") {
  const Site site({.max_connections = 3});
  const auto nested = [&](int) { return site.endless().take(200).flat_map([&](int) { return series(site, 3); }, 4); };
  CHECK(flux::range(0, 3).flat_map(nested).count().subscribe_on(new_loop()).block() == 1800);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: inside a transaction a stream is a cursor, which is read in batches and then closed") {
  const Site site;
  site.outside.run("CREATE SEQUENCE made; INSERT INTO notes SELECT generate_series(1, 5000)");
  const Flux<int> counted = site.db.sql("SELECT nextval('made') FROM generate_series(1, 100000)").all<int>();
  {
    const Running stalled(site.db.transaction(counted), 1);
    CHECK(stalled.gets("1"));
    CHECK(site.comes_to(1, "state = 'idle in transaction'"));
    CHECK(std::stoi(site.outside.run("SELECT last_value FROM made")) < 1000);
  }
  const Flux<int> ids =
      site.db.sql("WITH wanted AS (SELECT id, 'delete' FROM notes) SELECT id FROM wanted;").all<int>();
  const Mono<int> cursors = site.number("SELECT count(*) FROM pg_cursors WHERE name <> ''");
  CHECK(site.db.transaction(ids.concat_map([&](int) { return cursors; }).next()).block() == 1);
  // An open cursor would make TRUNCATE fail.
  const Mono<void> truncate = site.db.sql("TRUNCATE notes").then();
  CHECK(site.db.transaction(ids.count().then(ids.next()).then(truncate).then(cursors)).block() == 0);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a query that locks its rows gives them all, though its transaction changes them meanwhile") {
  const Site site;
  site.outside.run("INSERT INTO notes SELECT generate_series(1, 1000)");
  const Mono<void> change = site.db.sql("UPDATE notes SET body = 'seen' WHERE id > 900").then();
  for (const std::string lock : {"UPDATE", "NO KEY UPDATE", "SHARE"}) {
    const Flux<int> ids = site.db.sql("SELECT id FROM notes ORDER BY id FOR " + lock).all<int>();
    const auto visit = [&](int id) { return id == 1 ? change.then_return(id) : mono::just(id); };
    CHECK(site.db.transaction(ids.concat_map(visit).count()).block() == 1000);
  }
}

TEST_CASE("postgres: the rows of a write come after it is whole, so leaving early undoes nothing") {
  const Site site;
  const std::string insert = "INSERT INTO notes (body) SELECT generate_series(1, 20000) RETURNING id";
  int total = 0;
  for (const std::string& sql : {insert, "WITH added AS (" + insert + ") SELECT id FROM added"}) {
    const Mono<int> first = site.db.sql(sql).all<int>().next();
    for (const Mono<int>& work : {first, site.db.transaction(first)}) {
      CHECK(work.block() == total + 1);
      CHECK(site.notes() == std::to_string(total += 20'000));
    }
  }
}

/// Gives 0 once it is listening, and then each payload as a number.
Flux<int> heard_on(const Site& site, const std::string& channel) {
  return flux::defer([db = site.db, channel] {
    const auto ready = sinks::one<int>();
    const Flux<int> payloads = db.listen(channel, [ready] {
                                   ready.try_emit_value(0);
                                 }).map([](const Notification& sent) { return std::stoi(sent.payload); });
    return ready.as_mono().flux().merge_with(payloads);
  });
}

TEST_CASE("postgres: listeners share one connection, and each hears its own channel's commits in order") {
  const Site site;
  const Running first(heard_on(site, "prices"));
  const Running odd(heard_on(site, "Odd \"name\"; --").subscribe_on(new_loop()));
  REQUIRE((first.gets("0") && odd.gets("0")));
  const Running second(heard_on(site, "prices"));
  REQUIRE(second.gets("0"));
  CHECK(site.sessions() == 1);

  site.outside.run("BEGIN; NOTIFY prices, '9'; ROLLBACK");
  site.outside.run("NOTIFY prices, '1'; NOTIFY prices, '2'; SELECT pg_notify('Odd \"name\"; --', '3')");
  CHECK((first.gets("0 1 2 ") && second.gets("0 1 2 ") && odd.gets("0 3 ")));
  first.cancel();
  site.db.sql("SELECT pg_notify('prices', :payload)").bind("payload", "4").then().block();
  CHECK(second.gets("0 1 2 4 "));
  second.cancel();
  CHECK(site.comes_to(1, "query LIKE 'unlisten%'"));
  odd.cancel();
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a stream that is answered on the last connection is committed") {
  const Site site({.max_connections = 2});
  const Running listener(heard_on(site, "prices"));
  REQUIRE(listener.gets("0"));
  CHECK(site.db.sql("SELECT pg_notify('prices', '7')").all<std::string>().count().block() == 1);
  CHECK(listener.gets("0 7"));
}

TEST_CASE("postgres: a listener is told when its connection is lost, and can listen again") {
  const Site site;
  const Running once(heard_on(site, "prices"));
  const Running again(heard_on(site, "prices").retry());
  REQUIRE((once.gets("0") && again.gets("0")));
  site.outside.run(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'listen%' AND datname = "
      "current_database()");
  CHECK(once.gets("error(lost PostgreSQL"));
  REQUIRE(again.gets("0 0"));
  site.outside.run("NOTIFY prices, '1'");
  CHECK(again.gets("0 0 1"));
}

TEST_CASE("postgres: a listener that falls far behind fails, and holds up no other") {
  const Site site;
  const Running slow(heard_on(site, "prices").filter([](int i) { return i <= 1; }), 1);
  const Running quick(heard_on(site, "prices").filter([](int i) { return i % 4000 == 0; }));
  REQUIRE((slow.gets("0") && quick.gets("0")));
  // In steps, so that the quick one is never far behind, however busy the machine is.
  for (const int last : {4000, 8000, 12'000}) {
    site.outside.run("SELECT pg_notify('prices', (" + std::to_string(last) +
                     " - n)::text) FROM generate_series(3999, 0, -1) n");
    CHECK(quick.gets(std::to_string(last)));
  }
  slow.request(unbounded);
  CHECK(slow.gets("notifications behind"));
}

TEST_CASE("postgres: a channel's name that the server would cut short or reject is refused") {
  const Site site;
  for (const std::string& name : {std::string(), std::string(64, 'x'), std::string("a\0b", 3), std::string("\xff")}) {
    CHECK(has(failure<std::invalid_argument>(site.db.listen(name).next()), "1 to 63 bytes"));
  }
}

}  // namespace
}  // namespace postgres_test
