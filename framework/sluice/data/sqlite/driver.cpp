#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/data/sqlite/open.hpp>
#include <sluice/data/sqlite/readers.hpp>
#include <sluice/data/sqlite/task_stage.hpp>
#include <sluice/data/sqlite/writer.hpp>

#include <filesystem>

namespace sluice::data::sqlite {
namespace {

// BEGIN IMMEDIATE is the migration lock, and a generated id is always above those in the table.
constexpr Dialect sqlite_dialect{
    .engine = Engine::sqlite, .placeholder = '?', .bytewise = "{} COLLATE BINARY", .position = "instr"};

Ref<Task> task_for(Lane& lane, Ref<const Request> request) {
  auto task = make_ref<Task>();
  task->lane = &lane;
  task->request = std::move(request);
  return task;
}

class SqliteTransaction final : public Transaction {
 public:
  explicit SqliteTransaction(Lane& writer) : writer_(writer) {}

  void begin(Receiver& down) noexcept override { subscribe_to_task(task(Task::Step::begin), down); }

  void execute(Ref<const Request> request, Receiver& down) noexcept override {
    subscribe_to_task(task(Task::Step::request, std::move(request)), down);
  }

  void commit(Receiver& down) noexcept override {
    has_sent_commit_ = true;
    subscribe_to_task(task(Task::Step::commit), down);
  }

  void rollback() noexcept override {
    if (has_sent_commit_) return;
    state_->is_abandoned = true;
    writer_.add(task(Task::Step::rollback));
    writer_.wake();
  }

 private:
  Ref<Task> task(Task::Step step, Ref<const Request> request = {}) const {
    Ref<Task> made = task_for(writer_, std::move(request));
    made->step = step;
    made->transaction = state_;
    return made;
  }

  Lane& writer_;
  const Ref<TransactionState> state_ = make_ref<TransactionState>();
  bool has_sent_commit_ = false;
};

class SqliteDriver final : public Driver {
 public:
  SqliteDriver(const Location& location, std::size_t max_threads) : writer_(location) {
    if (!location.is_memory()) readers_.emplace(location, max_threads, writer_.lane());
  }

  void execute(Ref<const Request> request, Receiver& down) noexcept override {
    Lane& lane = readers_ && looks_like_read(*request) ? *readers_ : writer_.lane();
    subscribe_to_task(task_for(lane, std::move(request)), down);
  }

  const Dialect& dialect() const noexcept override { return sqlite_dialect; }
  std::shared_ptr<Transaction> transaction() override { return std::make_shared<SqliteTransaction>(writer_.lane()); }

  void listen(const std::string& /*channel*/, Receiver& down) noexcept override {
    subscribe_failed(down, DatabaseError("SQLite has no notifications; listen() needs PostgreSQL"));
  }

  PoolStatistics statistics() const override {
    const PoolStatistics reading = readers_ ? readers_->statistics() : PoolStatistics{};
    const PoolStatistics writing = writer_.statistics();
    return {reading.open + writing.open, reading.in_use + writing.in_use, reading.waiting + writing.waiting};
  }

 private:
  /// Closes last, since only it can move the log into the file and remove it.
  Writer writer_;
  /// A database in memory belongs to one connection.
  std::optional<Readers> readers_;
};

std::string path_in(std::string_view url) {
  url.remove_prefix(url.find(':') + 1);
  if (url.starts_with("//")) url.remove_prefix(2);
  if (is_any_of(lower_case(url), {":memory:", "/:memory:"})) return {};
  if (url.empty() || url.contains('\0')) {
    throw std::invalid_argument("a SQLite URL is sqlite:PATH or sqlite::memory:");
  }
  // Readers open it later, perhaps after the working folder has changed.
  return std::filesystem::absolute(url).string();
}

}  // namespace

std::shared_ptr<Driver> open(const DatabaseSettings& settings) {
  return std::make_shared<SqliteDriver>(Location{path_in(settings.url), settings.acquire_timeout},
                                        settings.max_connections);
}

}  // namespace sluice::data::sqlite
