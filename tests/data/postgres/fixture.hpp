#pragma once

#include <sluice/data.hpp>
#include <sluice/io/loop.hpp>
#include <support/eventually.hpp>
#include <support/recorder.hpp>

#include <doctest/doctest.h>

#include "postgres_server.hpp"

namespace postgres_test {

using namespace sluice;
using namespace sluice::data;
using namespace std::chrono_literals;
using data_test::PlainSession;
using data_test::PostgresServer;
using support::eventually;

struct Note {
  int id = 0;
  std::optional<std::string> body;
};

/// A fresh database with the table `notes (id, body)`, and a view of it from outside.
struct Site {
  explicit Site(DatabaseSettings settings = {}, PostgresServer& server = PostgresServer::shared())
      : url(server.fresh_url()), db([&] {
          settings.url = url;
          return settings;
        }()) {
    outside.run("CREATE TABLE notes (id serial PRIMARY KEY, body text)");
  }

  /// Sluice's sessions that meet a condition on pg_stat_activity.
  int sessions(const std::string& condition = "true") const {
    return std::stoi(
        outside.run("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = "
                    "'sluice' AND " +
                    condition));
  }

  bool comes_to(int count, const std::string& condition) const {
    return eventually([&] { return sessions(condition) == count; });
  }

  /// Nothing is in use or waiting, here or on the server.
  bool comes_to_rest() const {
    return eventually([&] { return db.statistics().in_use + db.statistics().waiting == 0; }) &&
           comes_to(0, "state <> 'idle'");
  }

  /// Until `open_gate`, a statement that evaluates `gate` waits.
  void close_gate() const { outside.run("SELECT pg_advisory_lock(1)"); }
  void open_gate() const { outside.run("SELECT pg_advisory_unlock(1)"); }
  bool has_at_gate(int count) const { return comes_to(count, "wait_event = 'advisory'"); }
  static inline const std::string gate = "length(pg_advisory_xact_lock_shared(1)::text)";

  Mono<int> number(const std::string& sql) const { return db.sql(sql).one<int>(); }
  Mono<int> through_gate() const { return number("SELECT " + gate); }
  /// More rows than any test reads, made one by one. They are wide, so that few of them fill a socket.
  Flux<int> endless() const {
    return db.sql("SELECT generate_series(1, 2000000000) AS id, repeat('.', 1000) AS body")
        .all<Note>()
        .map([](const Note& note) { return note.id; });
  }
  std::string notes() const { return outside.run("SELECT count(*) FROM notes"); }

  const std::string url;
  const PlainSession outside{url};
  const Database db;
};

/// An event loop, as a scheduler.
inline Scheduler new_loop() {
  struct OneLoop final : sluice::detail::WorkerPool {
    sluice::detail::Lease lease() override { return {loop.mailbox()}; }
    io::Loop loop{"test-loop"};
  };
  // Never freed, since a pipeline may let go of it on the loop itself.
  static auto* const loops = new std::vector<Scheduler>;
  return loops->emplace_back(std::make_shared<OneLoop>());
}

/// A subscription that runs in the background until this ends.
class Running {
 public:
  explicit Running(const Flux<int>& source, Demand demand = unbounded)
      : recorder_(std::make_shared<support::Recorder>(demand)) {
    source.subscribe(recorder_);
  }
  explicit Running(const Mono<int>& source) : Running(source.flux()) {}
  Running(Running&&) = default;
  ~Running() {
    if (recorder_) cancel();
  }

  void cancel() const { recorder_->subscription()->cancel(); }
  void request(Demand count) const { recorder_->subscription()->request(count); }

  /// As in `1 2 complete`.
  std::string signals() const { return (recorder_->signals() + ' ').substr(sizeof "subscribe"); }
  bool gets(const std::string& part) const {
    return eventually([&] { return signals().contains(part); });
  }

 private:
  std::shared_ptr<support::Recorder> recorder_;
};

/// The message of the `E` that `work` fails with.
template <class E, class T>
std::string failure(const Mono<T>& work) {
  try {
    work.block();
  } catch (const E& error) {
    return error.what();
  }
  FAIL("it did not fail");
  return "";
}

inline bool has(const std::string& text, std::string_view part) { return text.contains(part); }

}  // namespace postgres_test
