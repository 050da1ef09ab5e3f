#include <limits>

#include "fixture.hpp"

namespace postgres_test {
namespace {

int prepared_runs(const Site& site, const std::string& part) {
  return *site.db
              .sql(
                  "SELECT sum(generic_plans + custom_plans) FROM pg_prepared_statements WHERE strpos(statement, :part) "
                  "> 0")
              .bind("part", part)
              .one<int>()
              .block();
}

int prepared_count(const Site& site) { return *site.number("SELECT count(*) FROM pg_prepared_statements").block(); }

TEST_CASE("postgres: a statement is prepared once for a connection, whichever of its values are NULL") {
  const Site site;
  for (int i = 0; i < 20; ++i) {
    const auto sometimes = [i](int period) { return i % period == 1 ? std::nullopt : std::optional(i); };
    const Sql sum = site.db.sql("SELECT coalesce(:a, 0) + coalesce(:b, 0) AS total");
    CHECK(sum.bind("a", sometimes(2)).bind("b", sometimes(3)).one<int>().block() ==
          sometimes(2).value_or(0) + sometimes(3).value_or(0));
  }
  CHECK(prepared_runs(site, "AS total") == 20);
  CHECK(prepared_count(site) == 3);
}

TEST_CASE("postgres: the cache is bounded, and keeps what is in use") {
  const Site site({.max_connections = 2});
  // Each connection has a cache of its own, so keep one busy.
  site.close_gate();
  const Disposable busy = site.through_gate().subscribe();
  REQUIRE(site.has_at_gate(1));
  const auto unique = [&](int i) { return site.number("SELECT " + std::to_string(i)); };
  const auto with_hot = [&](int i) { return site.number("SELECT -1 AS hot").then(unique(i)); };
  CHECK(flux::range(0, 600).concat_map(with_hot).subscribe_on(new_loop()).block_last() == 599);
  CHECK(prepared_count(site) <= 257);
  CHECK(prepared_runs(site, "AS hot") == 600);
  const auto in_transaction =
      flux::range(1000, 700).concat_map(unique).then(site.number("SELECT count(*) FROM pg_prepared_statements"));
  CHECK(*site.db.transaction(in_transaction).block() <= 512);
  busy.dispose();
}

TEST_CASE("postgres: cached statements survive a change of schema, in transactions and batches too") {
  const char* const key = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
  const Site site;
  site.outside.run(std::string("INSERT INTO notes VALUES (1, '") + key + "')");
  const auto id_of = [](const Note& note) { return note.id; };
  const Mono<int> select = site.db.sql("SELECT * FROM notes WHERE body = :key").bind("key", key).one<Note>().map(id_of);
  const Mono<int> update = site.db.sql("UPDATE notes SET body = :key").bind("key", key).then().then(select);
  const Repository<Note> notes(site.db, "notes");
  const Mono<int> works[] = {
      select,
      update,
      site.db.sql("SELECT * FROM notes").all<Note>().map(id_of).single(),
      notes.find_by_id(1).map(id_of),
      notes.save_all({{1, key}, {1, key}}).map(id_of).last(),
      site.db.transaction(update.then(update).then(update)),
  };
  for (const Mono<int>& work : works) {
    CAPTURE(&work - works);
    for (const char* change : {"ADD extra int", "ALTER body TYPE uuid USING body::uuid", "ALTER id TYPE bigint",
                               "DROP extra", "ALTER body TYPE text", "ALTER id TYPE int"}) {
      CAPTURE(change);
      CHECK(work.block() == 1);
      site.outside.run(std::string("ALTER TABLE notes ") + change);
      CHECK(work.block() == 1);
    }
  }
  const Mono<void> alter = site.db.sql("ALTER TABLE notes ADD own int").then();
  CHECK(site.db.transaction(select.then(select).then(alter).then(select)).block() == 1);
  for (const char* forget : {"DEALLOCATE ALL", "DISCARD ALL", "DO $$ BEGIN EXECUTE 'DEALLOCATE ALL'; END $$"}) {
    CHECK(select.then(site.db.sql(forget).then()).then(select).block() == 1);
  }
}

TEST_CASE("postgres: a statement that failed to be prepared works once its table exists") {
  const Site site;
  CHECK(has(failure<SqlError>(site.number("SELECT count(*) FROM later")), "does not exist"));
  site.outside.run("CREATE TABLE later ()");
  CHECK(site.number("SELECT count(*) FROM later").block() == 0);
}

TEST_CASE("postgres: a cached write that fails after it has begun is not run again") {
  const Site site;
  site.outside.run(R"(CREATE SEQUENCE attempts;
    CREATE FUNCTION attempt(sql text) RETURNS int LANGUAGE plpgsql AS
    $$ BEGIN PERFORM nextval('attempts'); EXECUTE sql; RETURN 0; END $$)");
  const Sql insert = site.db.sql("INSERT INTO notes (body) VALUES (attempt(:sql))");
  insert.bind("sql", "SELECT 1").then().block();
  for (const char* fault : {"SELECT missing", "EXECUTE missing", "SELECT 'x'::int"}) {
    CHECK_THROWS_AS(insert.bind("sql", fault).then().block(), DatabaseError);
  }
  CHECK(site.outside.run("SELECT last_value FROM attempts") == "4");
}

TEST_CASE("postgres: its own types are read and written, whatever the server's defaults") {
  struct Exotic {
    std::string key;
    std::string document;
    std::string mood;
    std::string exact;
    double rough;
    std::int64_t whole;
    Timestamp local;
    Timestamp zoned;
    std::chrono::sys_days day;
    Bytes bytes;
  };
  const Site site;
  site.outside.run(R"(CREATE TYPE mood AS ENUM ('calm');
    CREATE TABLE exotic (key uuid, document jsonb, mood mood, exact numeric, rough real, whole numeric, local timestamp,
                         zoned timestamptz, day date, bytes bytea))");
  const Database db(site.url + "?options=-cTimeZone%3DAsia/Tokyo -cDateStyle%3DGerman -cbytea_output%3Descape");
  const Timestamp time(-1'234'567'890'123'456us);
  const Exotic given{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                     R"({"a": 1})",
                     "calm",
                     "12345678901234567890.50",
                     999.99,
                     INT64_MIN,
                     time,
                     time,
                     std::chrono::sys_days(std::chrono::days(-3)),
                     {std::byte{0}, std::byte{255}}};
  const Exotic kept = *db.sql("INSERT INTO exotic VALUES (:a, :b, :c, :d, :e, :f, :g, :g, :h, :i) RETURNING *")
                           .bind("a", given.key)
                           .bind("b", given.document)
                           .bind("c", given.mood)
                           .bind("d", given.exact)
                           .bind("e", given.rough)
                           .bind("f", given.whole)
                           .bind("g", time)
                           .bind("h", given.day)
                           .bind("i", given.bytes)
                           .one<Exotic>()
                           .block();
  const auto members = [](const Exotic& e) {
    return std::tie(e.key, e.document, e.mood, e.exact, e.rough, e.whole, e.local, e.zoned, e.day, e.bytes);
  };
  CHECK((members(kept) == members(given)));
  CHECK(site.outside.run("SELECT local FROM exotic") == "1930-11-18 00:28:29.876544");
  CHECK(has(failure<MappingError>(db.sql("SELECT 'infinity'::timestamptz AS due").one<Timestamp>()), "due"));
}

TEST_CASE("postgres: a float comes back exactly from a column of its own size") {
  const Site site;
  // The shortest text of the last one rounds to another float if it is first read as a double.
  for (const float number : {std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest(),
                             std::numeric_limits<float>::denorm_min(), 999.99F, 7.038531e-26F}) {
    CHECK(site.db.sql("SELECT :number::real").bind("number", number).one<float>().block() == number);
  }
}

TEST_CASE("postgres: a write that returns rows counts them, however many there are") {
  const Site site;
  const Sql insert = site.db.sql("INSERT INTO notes (body) SELECT generate_series(1, :count) RETURNING id");
  for (const int count : {0, 1, 32, 33, 64}) CHECK(insert.bind("count", count).rows_updated().block() == count);
}

TEST_CASE("postgres: a batch leaves nothing if libpq refuses to send one of its commands") {
  using namespace data::detail;
  const Site site;
  const auto insert = make_ref<Statement>("INSERT INTO notes DEFAULT VALUES", "insert");
  const auto batch = make_ref<Request>();
  batch->expect = Expect::count;
  // Too many values stand in for one that is too large for memory.
  batch->commands = {{insert}, {make_ref<Statement>("SELECT 1", "select"), Values(70'000)}, {insert}};
  CHECK(has(failure<DatabaseError>(Mono<std::int64_t>(execute({"batch", {}}, site.db.core(), batch, nullptr))),
            "number of parameters"));
  REQUIRE(site.comes_to(0, "true"));
  CHECK(site.notes() == "0");
}

TEST_CASE("postgres: a value larger than the socket's buffers goes out and comes back") {
  const Site site;
  const std::string large = support::numbered_text(std::size_t{12} << 20);
  CHECK((site.db.sql("SELECT :text").bind("text", large).one<std::string>().block() == large));
}

TEST_CASE("postgres: the server's errors are typed, and leave the pool whole") {
  const Site site;
  site.outside.run("CREATE TABLE tags (name text UNIQUE DEFERRABLE INITIALLY DEFERRED)");
  const Mono<void> twice = site.db.sql("INSERT INTO tags VALUES ('private'), ('private')").then();
  CHECK(!has(failure<UniqueViolation>(twice), "private"));
  CHECK_THROWS_AS(site.db.transaction(twice).block(), UniqueViolation);
  CHECK(has(failure<SqlError>(site.db.sql("COPY notes FROM STDIN").then()), "COPY"));
  CHECK(has(failure<SqlError>(site.db.sql("SELECT :x IS NULL").bind("x", "").then()), "::text"));

  site.close_gate();
  for (const char* limit : {"statement_timeout", "lock_timeout"}) {
    const Mono<void> set = site.db.sql(std::string("SET LOCAL ") + limit + " = 10").then();
    CHECK(has(failure<TimeoutError>(site.db.transaction(set.then(site.through_gate()))), "timeout"));
  }

  site.outside.run("INSERT INTO notes VALUES (1)");
  const Mono<void> raced = site.db.sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                               .then()
                               .then(site.number("SELECT id FROM notes"))
                               .do_on_next([&](int) { site.outside.run("UPDATE notes SET body = 'first'"); })
                               .then(site.db.sql("UPDATE notes SET body = 'second'").then());
  CHECK_THROWS_AS(site.db.transaction(raced).block(), ConflictError);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a script may define functions, whose BEGIN and END do not end its transaction") {
  const Site site;
  const char* script = R"(CREATE FUNCTION one() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
                          CREATE FUNCTION two() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN 2; END; $$;)";
  CHECK(site.db.migrate({{1, "functions", script}}).block() == 1);
  CHECK(site.number("SELECT one() + two()").block() == 3);
}

TEST_CASE("postgres: statements that refuse a transaction run by themselves") {
  const Site site;
  site.db.sql("VACUUM notes").then().block();
  site.db.sql("CREATE INDEX CONCURRENTLY by_body ON notes (body)").then().block();
  CHECK(site.outside.run("SELECT indisvalid FROM pg_index WHERE indexrelid = 'by_body'::regclass") == "t");
}

/// Rows of a view, whose `body` is computed as it is read.
Mono<int> read_by_id(const Site& site, int id) {
  return Repository<Note>(site.db, "computed").find_by_id(id).map([](const Note& note) {
    return std::stoi(*note.body);
  });
}

void make_view(const Site& site, const std::string& body) {
  site.outside.run(
      "INSERT INTO notes SELECT generate_series(1, 500); CREATE FUNCTION body_of(id int) RETURNS text "
      "STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN " +
      body +
      "; END $$;"
      "CREATE VIEW computed AS SELECT id, body_of(id) AS body FROM notes");
}

TEST_CASE("postgres: reads by id that wait together share a round trip, and each gets its own row") {
  const Site site;
  make_view(site, "txid_current() * 1000 + id");
  const auto read = [&](int id) { return read_by_id(site, id).default_if_empty(-1); };
  const std::vector<int> bodies =
      *flux::range(1, 510).flat_map_sequential(read).collect_list().subscribe_on(new_loop()).block();
  REQUIRE(bodies.size() == 510);
  int shared = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    CHECK(bodies[i] % 1000 == (i < 500 ? static_cast<int>(i) + 1 : -1));
    if (i > 0 && i < 500 && bodies[i] / 1000 == bodies[i - 1] / 1000) ++shared;
  }
  CHECK(shared > 250);
}

TEST_CASE("postgres: one read by id that fails touches no other") {
  const Site site;
  make_view(site, "id * (id % 3) / (id % 3)");
  const auto read = [&](int id) { return read_by_id(site, id).on_error_return<ValueError>(0); };
  const Running all(flux::range(1, 8).flat_map_sequential(read).subscribe_on(new_loop()));
  CHECK(all.gets("1 2 0 4 5 0 7 8 complete"));
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: one read by id that is cancelled is stopped, and touches no other") {
  const Site site;
  make_view(site, "CASE id WHEN 2 THEN " + Site::gate + " ELSE id END");
  site.close_gate();
  const auto leave = sinks::one<int>();
  const auto read = [&](int id) {
    return id == 2 ? read_by_id(site, id).flux().take_until_other(leave.as_mono()) : read_by_id(site, id).flux();
  };
  const Running all(flux::range(1, 4).flat_map_sequential(read).subscribe_on(new_loop()));
  REQUIRE(site.has_at_gate(1));
  leave.try_emit_value(0);
  CHECK(all.gets("1 3 4 complete"));
  CHECK(site.comes_to_rest());
}

}  // namespace
}  // namespace postgres_test
