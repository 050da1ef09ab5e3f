#include <sluice/data/postgres/answer.hpp>

#include <sluice/reactive/detail/dispatch.hpp>

#include <algorithm>
#include <cstdlib>

namespace sluice::data::postgres {
namespace {

std::int64_t rows_written(PGresult* result) noexcept {
  const std::string_view tag = PQcmdStatus(result);
  const std::string_view verb = tag.substr(0, tag.find(' '));
  const bool writes = verb == "INSERT" || verb == "UPDATE" || verb == "DELETE" || verb == "MERGE";
  return writes ? std::strtoll(PQcmdTuples(result), nullptr, 10) : 0;
}

/// Emits each row of one `Rows`, and then asks for the next.
class RowByRow final : public Draining<Operator> {
 public:
  using Draining::Draining;

  void on_subscribe(StagePtr upstream) noexcept override {
    Operator::on_subscribe(std::move(upstream));
    drain();
  }

  void on_next(Item item) noexcept override {
    rows_ = item.take<Rows>();
    cells_.resize(rows_.columns().names.size());
    is_awaiting_rows_ = false;
    drain();
  }

  void on_error(Error error) noexcept override {
    error_ = std::move(error);
    on_complete();
  }

  void on_complete() noexcept override {
    has_ended_ = true;
    drain();
  }

 private:
  void pump() noexcept override {
    while (!rows_.empty()) {
      if (!may_produce()) return;
      rows_.pop(cells_.data());
      Row row{&rows_.columns(), cells_.data()};
      emit(Item::of(row));
    }
    if (done()) return;
    if (has_ended_) return error_ ? fail(std::move(*error_)) : complete();
    if (!std::exchange(is_awaiting_rows_, true)) upstream_.request(1);
  }

  Rows rows_;
  std::vector<Cell, pool::Allocator<Cell>> cells_;
  std::optional<Error> error_;
  bool is_awaiting_rows_ = false;
  bool has_ended_ = false;
};

}  // namespace

void Answer::gather(const Reply& reply) {
  const Expect expect = request_->expect;
  if (expect == Expect::count) {
    // libpq puts the tag on the last chunk of rows if that is not full, and then not on the empty result that follows.
    count_of_command_ = std::max(count_of_command_, rows_written(reply.result));
    if (reply.is_last) count_ += std::exchange(count_of_command_, 0);
    return;
  }
  int count = PQntuples(reply.result);
  if (expect == Expect::single) {
    count = std::min(count, 2 - rows_of_command_);
    rows_of_command_ = reply.is_last ? 0 : rows_of_command_ + count;
  }
  if (count > 0) rows_.append(*reply.shape, *reply.result, count);
}

void Answer::finish(std::optional<Error> error) noexcept {
  if (error && !is_offering_) rows_ = {};
  error_ = std::move(error);
  is_finished_ = true;
  offer_rows();
}

void Answer::offer_rows() noexcept {
  is_offering_ = true;
  const Dispatch dispatch(context_);
  drain();
}

void Answer::pump() noexcept {
  if (!is_offering_) return;
  if (!rows_.empty()) {
    if (!claim()) return;
    Rows rows = std::exchange(rows_, {});
    emit(Item::of(rows));
  } else if (is_finished_ && !error_ && request_->expect == Expect::count) {
    if (!claim()) return;
    emit(Item::of(count_));
  }
  if (done()) return;
  if (is_finished_) return error_ ? fail(std::move(*error_)) : complete();
  if (demand_ > 0) on_hungry();
}

Receiver& answered_to(Receiver& down, Expect expect) noexcept {
  if (expect == Expect::count || expect == Expect::script) return down;
  return *new RowByRow(down);
}

}  // namespace sluice::data::postgres
