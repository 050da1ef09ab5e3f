#include <support/captured_log.hpp>
#include <support/certificates.hpp>

#include <csignal>
#include <sstream>

#include "fixture.hpp"

namespace postgres_test {
namespace {

std::string user_at(const DatabaseSettings& settings) {
  return *Database(settings).sql("SELECT current_user").one<std::string>().block();
}

TEST_CASE("postgres: a URL works as users write it, with the user and password in it or apart") {
  const Site site;
  site.outside.run("CREATE ROLE odd LOGIN PASSWORD 'p@ss/w:o?r#d x'");
  const std::string place = PostgresServer::shared().port.address() + "/postgres";
  for (const std::string& url : {
           "postgres://odd:p%40ss%2Fw%3Ao%3Fr%23d%20x@" + place,
           "postgresql://odd:p@ss/w:o?r#d x@" + place + "?sslmode=disable&application_name=a@b",
           " POSTGRES://odd:p@ss/w:o?r#d x@" + place + "\r\n",
           "postgres://" + place + "?user=odd&password=p@ss/w:o?r#d x",
       }) {
    CAPTURE(url);
    CHECK(user_at({.url = url}) == "odd");
  }
  CHECK(user_at({.url = "postgres://" + place, .user = "odd", .password = "p@ss/w:o?r#d x"}) == "odd");
  CHECK(user_at({.url = site.url, .user = "odd", .password = "p@ss/w:o?r#d x"}) == "odd");
}

TEST_CASE("postgres: a bad URL is refused at once, and no part of it is quoted") {
  for (const char* url : {"postgres://ann:hunter2%zz@127.0.0.1/db", "postgres://ann:hunter2/db", "postgres:hunter2",
                          "postgres://ann:hunter2@[::1/db", "postgres://ann:hunter2@127.0.0.1/db?colour=red",
                          "postgres://127.0.0.1/db?colour=red&password=a@hunter2"}) {
    CAPTURE(url);
    const std::string message = failure<std::invalid_argument>(mono::from_callable([url] { return Database(url); }));
    CHECK(has(message, "bad PostgreSQL URL"));
    CHECK(!has(message, "hunter2"));
  }
}

TEST_CASE("postgres: a failure to connect says why, and the password is in no error or log line") {
  const support::CapturedLog log;
  const support::ReservedPort unused;
  const std::string server = PostgresServer::shared().port.address();
  const std::pair<DatabaseSettings, const char*> cases[] = {
      {{.url = "postgres://sluice:hunter2@" + server + "/postgres"}, "password authentication failed"},
      {{.url = "postgres://sluice:a@hunter2/hunter2@" + server + "/postgres"}, "password authentication failed"},
      {{.url = "postgres://sluice@" + unused.address(), .password = "hunter2"}, "refused"},
      {{.url = PostgresServer::shared().url("missing")}, "\"missing\" does not exist"},
  };
  for (const auto& each : cases) {
    const std::string message = failure<ConnectionError>(Database(each.first).ping());
    CAPTURE(message);
    CHECK(has(message, each.second));
    CHECK(log.contains(message));
  }
  CHECK(!log.contains("hunter2"));
  CHECK(!log.contains(PostgresServer::password));
}

TEST_CASE("postgres: a server that does not answer holds no loop, and cancelling while connecting loses nothing") {
  const Site site;
  const Scheduler loop = new_loop();
  PostgresServer::shared().signal(SIGSTOP);
  for (int i = 0; i < 1000; ++i) {
    const Mono<int> insert = site.number("INSERT INTO notes DEFAULT VALUES RETURNING id");
    const Running attempt((i % 2 == 0 ? insert : site.db.transaction(insert)).subscribe_on(loop));
    CHECK(eventually([&] { return site.db.statistics().waiting == 1; }));
    attempt.cancel();
    CHECK(eventually([&] { return site.db.statistics().waiting == 0; }));
  }
  const Database impatient({.url = site.url, .acquire_timeout = 20ms});
  CHECK(has(failure<TimeoutError>(impatient.ping().subscribe_on(loop)), "has not answered"));
  PostgresServer::shared().signal(SIGCONT);
  CHECK(site.number("SELECT count(*) FROM notes").block() == 0);
  CHECK(site.comes_to_rest());
  CHECK(site.db.statistics().open == 1);
}

TEST_CASE("postgres: the pool recovers from a restart, and a write that was cut off is not sent again") {
  const support::CapturedLog log;
  PostgresServer server;
  const Site site({.max_connections = 4}, server);
  site.outside.run("CREATE SEQUENCE attempts");
  site.close_gate();
  const Running write(site.number("INSERT INTO notes SELECT nextval('attempts') + " + Site::gate + " RETURNING id"));
  const Running stream(site.endless(), 1);
  REQUIRE(site.has_at_gate(1));
  REQUIRE(stream.gets("1"));
  flux::range(0, 8).flat_map([&](int) { return site.db.ping(); }).block_last();

  server.stop();
  CHECK(write.gets("error(lost PostgreSQL"));
  stream.cancel();
  REQUIRE(eventually([&] { return site.db.statistics().in_use == 0; }));
  CHECK(has(failure<ConnectionError>(site.db.ping()), "cannot connect"));

  server.start();
  CHECK(flux::range(0, 50).flat_map([&](int) { return site.number("SELECT 1"); }).count().block() == 50);
  CHECK(site.number("SELECT count(*) FROM notes").block() == 0);
  CHECK(eventually([&] { return log.contains("connected to PostgreSQL"); }));

  // Connections that died while idle cost no query its answer.
  server.stop();
  server.start();
  CHECK(site.number("INSERT INTO notes VALUES (7) RETURNING id").block() == 7);
}

TEST_CASE("postgres: over TLS the server is verified, and rows stream and are cancelled") {
  const support::Authority authority;
  const support::Authority::Issued issued = authority.issue();
  PostgresServer server;
  const Site site({}, server);
  // The server writes them itself, since it reads a key only if that is its own.
  for (const auto& [from, to] : {std::pair(issued.certificate, "server.crt"), std::pair(issued.key, "server.key")}) {
    const std::string pem = (std::ostringstream() << std::ifstream(from).rdbuf()).str();
    site.outside.run("COPY (SELECT string_to_table('" + pem + "', chr(10))) TO PROGRAM 'umask 077; cat >" + to + "'");
  }
  site.outside.run("ALTER SYSTEM SET ssl = on");
  site.outside.run("SELECT pg_reload_conf()");
  REQUIRE(eventually([&] { return site.outside.run("SHOW ssl") == "on"; }));

  const std::string verified = site.url + "?sslmode=verify-full&sslrootcert=";
  const Database db(verified + authority.ca());
  CHECK(db.sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").one<bool>().block() == true);
  const Sql wide = db.sql("SELECT repeat('x', 20000) || generate_series(1, :last)");
  CHECK(wide.bind("last", 100).all<std::string>().block_last()->ends_with("x100"));
  CHECK(wide.bind("last", INT32_MAX).all<std::string>().take(100).count().block() == 100);
  CHECK(site.comes_to_rest());

  const support::CapturedLog log;
  const support::Authority stranger;
  CHECK(has(failure<ConnectionError>(Database(verified + stranger.ca()).ping()), "certificate verify failed"));
}

TEST_CASE("postgres: an answer is read to its end when a proxy's TLS records are larger than libpq's reads") {
  const support::Authority authority;
  const support::Authority::Issued issued = authority.issue();
  const std::string script = SLUICE_TESTS_DIR "/data/postgres/tls_relay.py";
  support::Process relay({.command = {support::find_program("python3").value(), script, issued.certificate, issued.key,
                                      std::to_string(PostgresServer::shared().port.number())}});
  const Database db(
      {.url = "postgres://127.0.0.1:" + relay.read_until('\n').value() + "/postgres?sslmode=require&gssencmode=disable",
       .user = std::string(PostgresServer::user),
       .password = std::string(PostgresServer::password)});
  // A part of a row is left from the first record, so the second and last does not fit in libpq's 16 KiB.
  const Flux<std::string> rows = db.sql("SELECT repeat('x', 6400) FROM generate_series(1, 5)").all<std::string>();
  CHECK(rows.count().timeout(20s).block() == 5);
}

TEST_CASE("postgres: a session that the server ends fails its own work as ConnectionLost") {
  const Site site;
  const std::string end_session = "SELECT pg_terminate_backend(pg_backend_pid())::int";
  CHECK(has(failure<ConnectionLost>(site.number(end_session)), "terminating connection"));

  const Mono<int> end_from_outside =
      site.number("INSERT INTO notes DEFAULT VALUES RETURNING pg_backend_pid()").do_on_next([&](int process) {
        site.outside.run("SELECT pg_terminate_backend(" + std::to_string(process) + ", 60000)");
      });
  CHECK(has(failure<ConnectionLost>(site.db.transaction(end_from_outside)), "lost PostgreSQL"));
  CHECK(site.number("SELECT count(*) FROM notes").block() == 0);
  CHECK(site.comes_to_rest());
}

TEST_CASE("postgres: a server that allows fewer connections than the pool still serves everyone") {
  const support::CapturedLog log;
  const Site site;
  site.outside.run("CREATE ROLE frugal LOGIN PASSWORD 'x' CONNECTION LIMIT 1");
  const Database db({.url = site.url, .user = "frugal", .password = "x"});
  site.close_gate();
  const Running all(flux::range(0, 3).flat_map([&](int) { return db.sql("SELECT " + Site::gate).one<int>(); }));
  CHECK(eventually([&] { return log.contains("too many connections"); }));
  site.open_gate();
  CHECK(all.gets("0 0 0 complete"));
}

TEST_CASE("postgres: the last handle closes the connections") {
  const Site site;
  {
    const Database other(site.url);
    other.ping().block();
    CHECK(site.sessions() == 1);
  }
  CHECK(site.comes_to(0, "true"));
}

}  // namespace
}  // namespace postgres_test
