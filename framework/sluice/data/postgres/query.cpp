#include <sluice/data/postgres/query.hpp>

#include <sluice/data/detail/row_block.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/cursor.hpp>
#include <sluice/data/postgres/loan.hpp>

namespace sluice::data::postgres {
namespace {

/// Runs to its end whatever the demand, and gives the connection back before it emits.
class GatheredQuery : public Answer, protected Borrower {
 public:
  GatheredQuery(std::shared_ptr<Pool> pool, Ref<const Request> request, Receiver& down) noexcept
      : Answer(down, std::move(request)), Borrower(std::move(pool)) {}

  void begin(Need need) noexcept {
    open();
    if (!done()) acquire(need);
  }

 protected:
  void on_acquired() noexcept override { loan()->run(asked(), Delivery::in_pieces); }
  void on_reply(const Reply& reply) noexcept override { gather(reply); }
  void on_cancel() noexcept override { release(); }

  void on_end(std::optional<Error> error) noexcept override {
    release();
    finish(std::move(error));
  }
};

/// Holds its connection for as long as its subscriber takes, which needs one of the pool's stream places.
///
/// Streams that hold all of those may be waiting for this one, as when it runs for each of their rows. It then makes a
/// trial on the last connection: a short, read-only attempt to gather its rows. If that does not get them all, nothing
/// has happened, and it waits for a place.
class StreamedQuery final : public GatheredQuery {
 public:
  using GatheredQuery::GatheredQuery;

 private:
  static constexpr std::size_t trial_rows = 4096;
  static constexpr std::size_t trial_bytes = std::size_t{4} << 20;

  void on_acquired() noexcept override {
    is_trial_ = !loan()->has_stream_place();
    if (!is_trial_) return GatheredQuery::on_acquired();
    loan()->defer(own_statement("begin read only"));
    loan()->defer(own_statement("set local statement_timeout = '1s'"));
    loan()->run(Cursor(0).open(asked()->commands.front(), trial_rows + 1), Delivery::in_pieces);
  }

  void on_reply(const Reply& reply) noexcept override {
    gather(reply);
    if (is_trial_) {
      if (rows_.size() > trial_rows || rows_.bytes() > trial_bytes) wait_for_place();
    } else if (rows_.bytes() >= block_size) {
      offer_rows();
      if (!rows_.empty() && !done()) loan()->pause();
    }
  }

  void on_caught_up() noexcept override {
    if (!is_trial_) offer_rows();
  }

  void on_hungry() noexcept override {
    if (loan() != nullptr) loan()->resume();
  }

  void on_end(std::optional<Error> error) noexcept override {
    if (is_trial_ && loan() != nullptr && loan()->is_in_transaction()) {
      // Even a read-only transaction may have sent a notification.
      if (!error) return loan()->run(request_for({own_statement("commit")}, Expect::script), Delivery::whole);
      if (is_due_to_trial(*error)) return wait_for_place();
    }
    // The rows that came before an error are delivered, however the server's writes were cut up.
    if (error && !is_trial_) offer_rows();
    GatheredQuery::on_end(std::move(error));
  }

  static bool is_due_to_trial(const Error& error) noexcept {
    const auto* refusal = error.as<DatabaseError>();
    return error.is<TimeoutError>() || (refusal != nullptr && refusal->code == "25006");
  }

  void wait_for_place() noexcept {
    is_trial_ = false;
    rows_ = {};
    release();
    acquire(Need::stream_place);
  }

  bool is_trial_ = false;
};

}  // namespace

void run_alone(std::shared_ptr<Pool> pool, Ref<const Request> request, Receiver& down) noexcept {
  if (is_streamed_query(*request)) {
    (new StreamedQuery(std::move(pool), std::move(request), down))->begin(Need::stream_place_if_any);
  } else {
    (new GatheredQuery(std::move(pool), std::move(request), down))->begin(Need::connection);
  }
}

}  // namespace sluice::data::postgres
