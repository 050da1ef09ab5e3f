#include <sluice/data/postgres/shared_reads.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/loan.hpp>

#include <algorithm>

namespace sluice::data::postgres {
namespace {

class ReadGroup;

class SharedRead final : public Answer {
 public:
  using Answer::Answer;

  ReadGroup* group = nullptr;
  std::size_t position = 0;

 private:
  void on_cancel() noexcept override;
};

/// This loop's groups that can still be joined.
thread_local std::vector<ReadGroup*> gathering_groups;

class ReadGroup final : public Root, Borrower {
 public:
  ReadGroup(std::shared_ptr<Pool> pool, SharedRead& first) noexcept
      : Borrower(std::move(pool)), statement_(first.asked()->commands.front().statement) {
    add(first);
    acquire(Need::connection);
  }

  static void join(const std::shared_ptr<Pool>& pool, SharedRead& read) noexcept {
    const Statement& statement = *read.asked()->commands.front().statement;
    for (ReadGroup* group : gathering_groups) {
      if (group->pool() != pool || !group->runs(statement)) continue;
      if (group->has_room()) return group->add(read);
      group->stop_gathering();
      break;
    }
    gathering_groups.push_back(new ReadGroup(pool, read));
  }

  void remove(const SharedRead& read) noexcept {
    reads_[read.position] = nullptr;
    if (is_over_) return;
    if (--remaining_ == 0) return disband();
    if (is_sent_ && !break_up_.running()) break_up_.start(patience_after_cancel);
  }

  void abandon() noexcept override {
    is_sent_ = false;
    on_end(ConnectionLost("the loop that ran this read has shut down"));
  }

 private:
  static constexpr std::size_t most_reads = 128;
  /// A group has one time-out, so those who join it late lose at most this much of their own.
  static constexpr Duration longest_gathering = std::chrono::milliseconds(10);
  static constexpr Duration patience_after_cancel = std::chrono::milliseconds(100);

  bool runs(const Statement& statement) const noexcept {
    return &statement == statement_.get() || (statement.hash == statement_->hash && statement.sql == statement_->sql);
  }

  bool has_room() const noexcept { return reads_.size() < most_reads && now() - formed_at_ < longest_gathering; }

  void add(SharedRead& read) {
    read.group = this;
    read.position = reads_.size();
    reads_.push_back(&read);
    ++remaining_;
  }

  void stop_gathering() noexcept { std::erase(gathering_groups, this); }

  void on_acquired() noexcept override {
    stop_gathering();
    std::erase(reads_, nullptr);
    Ref<Request> request = make_ref<Request>();
    request->commands.reserve(reads_.size());
    for (SharedRead* read : reads_) {
      read->position = request->commands.size();
      request->commands.push_back(read->asked()->commands.front());
    }
    is_sent_ = true;
    loan()->run(std::move(request), Delivery::whole);
  }

  void on_reply(const Reply& reply) noexcept override {
    answered_ = reply.command + 1;
    if (SharedRead* read = reads_[reply.command]) read->gather(reply);
  }

  void on_end(std::optional<Error> error) noexcept override {
    // The server skips what follows a failure. A lost connection is no one read's doing.
    const bool is_one_reads_fault = is_sent_ && error && !error->is<ConnectionError>();
    settle(error, is_one_reads_fault ? answered_ + 1 : reads_.size());
  }

  void break_up() noexcept { settle(std::nullopt, answered_); }

  /// Ends the reads before `first_to_repeat`, with `error` if they have no answer. Any callback may cancel later ones.
  void settle(const std::optional<Error>& error, std::size_t first_to_repeat) noexcept {
    disband();
    for (std::size_t i = 0; i < reads_.size(); ++i) {
      SharedRead* read = reads_[i];
      if (read == nullptr) continue;
      read->group = nullptr;
      if (i >= first_to_repeat) {
        new ReadGroup(pool(), *read);
      } else {
        read->finish(i < answered_ ? std::nullopt : error);
      }
    }
  }

  void disband() noexcept {
    is_over_ = true;
    stop_gathering();
    break_up_.stop();
    release();
    retire();
  }

  const Ref<const Statement> statement_;
  const Instant formed_at_ = now();
  /// Null where one was cancelled.
  std::vector<SharedRead*, pool::Allocator<SharedRead*>> reads_;
  std::size_t remaining_ = 0;
  std::size_t answered_ = 0;
  bool is_sent_ = false;
  bool is_over_ = false;
  Timer break_up_{callback<&ReadGroup::break_up>(this)};
};

void SharedRead::on_cancel() noexcept {
  if (group != nullptr) std::exchange(group, nullptr)->remove(*this);
}

}  // namespace

void run_shared(const std::shared_ptr<Pool>& pool, Ref<const Request> request, Receiver& down) noexcept {
  auto* read = new SharedRead(down, std::move(request));
  read->open();
  if (!read->done()) ReadGroup::join(pool, *read);
}

}  // namespace sluice::data::postgres
