#include <data/behaviour/fixture.hpp>
#include <sluice/data/sqlite/spool.hpp>
#include <support/recorder.hpp>

namespace data_test {
namespace {

DatabaseSettings with_little_patience(DatabaseSettings settings) {
  settings.max_connections = 2;
  settings.acquire_timeout = 500ms;
  return settings;
}

/// Subscribes to all in one turn of one worker, so that one of SQLite's threads takes them together.
class Together {
 public:
  explicit Together(const std::vector<Mono<void>>& works) : outcomes_(std::make_shared<Outcomes>(works.size())) {
    const auto run = [works, outcomes = outcomes_](int i) {
      std::atomic<const char*>& outcome = outcomes->at(static_cast<std::size_t>(i));
      const auto note = [&outcome](const char* text) {
        return mono::from_runnable([&outcome, text] { outcome = text; });
      };
      return works.at(static_cast<std::size_t>(i))
          .then(note("done"))
          .on_error_resume<TimeoutError>([note](const TimeoutError&) { return note("late"); });
    };
    running_ = flux::range(0, static_cast<int>(works.size())).flat_map(run).subscribe();
  }
  Together(const Together&) = delete;
  ~Together() { running_.dispose(); }

  /// Waits until their outcomes read like `done running late`.
  bool reach(std::string_view expected) const {
    return eventually([&] {
      std::string all;
      for (const char* outcome : *outcomes_)
        all.append(all.empty() ? "" : " ").append(outcome != nullptr ? outcome : "running");
      return all == expected;
    });
  }

 private:
  using Outcomes = std::vector<std::atomic<const char*>>;

  std::shared_ptr<Outcomes> outcomes_;
  Disposable running_;
};

TEST_CASE("a read times out behind busy reading threads, as does a stream's next batch" *
          doctest::test_suite("several connections")) {
  const Shop shop(with_little_patience(fresh_database()));
  const auto stream = std::make_shared<support::Recorder>(1);
  shop.db.sql(numbers(100'000) + "SELECT i FROM n").all<int>().subscribe(stream);
  REQUIRE(eventually([&] { return stream->signals() == "subscribe 1"; }));
  {
    const Mono<void> endless = shop.db.sql(endless_query()).then();
    const Together reads({endless, endless, shop.db.ping()});
    CHECK(reads.reach("running running late"));
    CHECK(failure(shop.items.find_by_id(1)) == Failure{"TimeoutError", "reading threads"});
    shop.add("written meanwhile").block();
    stream->subscription()->request(100'000);
    CHECK(eventually([&] { return stream->signals().contains("acquire_timeout"); }));
    CHECK(shop.db.statistics().in_use == 2);
  }
  CHECK(shop.settles());
  CHECK(shop.count() == 1);
}

TEST_CASE("a read that is one long step for SQLite holds up no later one" *
          doctest::test_suite("several connections")) {
  const Shop shop;
  const Together slow({shop.db.sql("SELECT :text LIKE :pattern")
                           .bind("text", std::string(40'000, 'a'))
                           .bind("pattern", "%" + std::string(10'000, 'a') + "b")
                           .then()});
  REQUIRE(eventually([&] { return shop.db.statistics().in_use == 1; }));
  std::this_thread::sleep_for(25ms);
  CHECK(shop.count() == 0);
  // It took a second connection, so it did not wait for the first.
  CHECK(shop.db.statistics().open == 3);
}

TEST_CASE("a long write keeps neither the writes before it from committing nor those after it from timing out") {
  const Shop shop(with_little_patience(fresh_database()));
  {
    const Mono<void> endless = shop.db.sql("INSERT INTO item (name) " + endless_query()).then();
    const Together writes({shop.add("a").then(), shop.add("b").then(), endless, shop.add("c").then()});
    CHECK(writes.reach("done done running late"));
  }
  CHECK(shop.settles());
  CHECK(names(shop.items.find_all()) == "a,b");
}

TEST_CASE("in memory, whatever waits for a transaction or a long read times out") {
  const Shop shop(with_little_patience({.url = "sqlite::memory:"}));
  const std::vector<Mono<void>> others{shop.items.find_all().then(), shop.add("late").then(),
                                       shop.db.transaction(shop.db.ping())};
  for (const Mono<void>& other : others) {
    const Flux<Item> open = shop.db.transaction(shop.add("undone").concat_with(mono::never<Item>()));
    CHECK(failure(open.concat_map([&](const Item&) { return other; })) == Failure{"TimeoutError"});
  }
  {
    const Together reads({shop.db.ping(), shop.db.sql(endless_query()).then(), others[0], others[1], others[2]});
    CHECK(reads.reach("done running late late late"));
  }
  CHECK(shop.settles());
  CHECK(shop.count() == 0);
}

TEST_CASE("rows that are read ahead are limited for each stream, and for all together") {
  const auto blocks_taken_by = [](sqlite::Spool& spool) {
    for (int taken = 0; taken < 100; ++taken) {
      ByteBuffer block;
      block.append(std::string(100, '.'));
      try {
        spool.add(std::move(block));
      } catch (const DatabaseError&) {
        return taken;
      }
    }
    return -1;
  };
  constexpr sqlite::Spool::Limits limits{.own = 1000, .total = 1600};
  for (int round = 0; round < 2; ++round) {
    // Four blocks of each stay in memory.
    sqlite::Spool first(limits);
    sqlite::Spool second(limits);
    CHECK(blocks_taken_by(first) == 14);
    CHECK(blocks_taken_by(second) == 9);
  }
}

}  // namespace
}  // namespace data_test
