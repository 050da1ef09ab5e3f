#include <sluice/data/postgres/open.hpp>

#include <sluice/data/postgres/notifications.hpp>
#include <sluice/data/postgres/query.hpp>
#include <sluice/data/postgres/shared_reads.hpp>
#include <sluice/data/postgres/threads.hpp>
#include <sluice/data/postgres/transaction.hpp>

namespace sluice::data::postgres {
namespace {

constexpr Dialect postgres_dialect{
    .engine = Engine::postgres,
    .placeholder = '$',
    .bytewise = "CAST({} AS TEXT) COLLATE \"C\"",
    .position = "strpos",
    // The number is "sluice" in ASCII. Another replica's script may take any time, so this one wait has no limit, and
    // a stricter isolation would hide what that replica then commits.
    .migration_lock =
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0; "
        "SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(126909663503205)",
    .advance_ids =
        "SELECT setval(ids, :id) FROM CAST(pg_get_serial_sequence(:table, :column) AS regclass) AS ids "
        "WHERE :id > COALESCE(pg_sequence_last_value(ids), nextval(ids) - 1)"};

class PostgresDriver final : public Driver {
 public:
  explicit PostgresDriver(const DatabaseSettings& settings) : pool_(std::make_shared<Pool>(settings)) {}

  void execute(Ref<const Request> request, Receiver& down) noexcept override {
    Receiver& answered = answered_to(down, request->expect);
    subscribe_on_loop(nearest_loop(), answered, [pool = pool_, request = std::move(request)](Receiver& receiver) {
      if (request->may_be_pipelined) return run_shared(pool, request, receiver);
      run_alone(pool, request, receiver);
    });
  }

  const Dialect& dialect() const noexcept override { return postgres_dialect; }
  std::shared_ptr<detail::Transaction> transaction() override { return make_transaction(pool_); }
  void listen(const std::string& channel, Receiver& down) noexcept override { notifications_.listen(channel, down); }
  PoolStatistics statistics() const override { return pool_->statistics(); }

 private:
  const std::shared_ptr<Pool> pool_;
  const Notifications notifications_{pool_};
};

}  // namespace

std::shared_ptr<Driver> open(const DatabaseSettings& settings) { return std::make_shared<PostgresDriver>(settings); }

}  // namespace sluice::data::postgres
