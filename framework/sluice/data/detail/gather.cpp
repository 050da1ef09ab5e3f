#include <sluice/data/detail/core.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/item_queue.hpp>

namespace sluice::data::detail {
namespace {

class GatherStage final : public Draining<Operator> {
 public:
  GatherStage(Receiver& down, Bounds bounds) noexcept : Draining(down), bounds_(bounds) {}

  void on_subscribe(StagePtr upstream) noexcept override {
    Operator::on_subscribe(std::move(upstream));
    upstream_.request(unbounded);
  }

  void on_next(Item item) noexcept override {
    if (count_++ == 0) {
      first_.hold(item);
    } else {
      rest_.push(item);
    }
    if (count_ <= bounds_.most) return;
    upstream_.cancel();
    on_error(TooManyElementsError("the query gave more than one row; read them with all()"));
  }

  void on_error(Error error) noexcept override {
    discard_held();
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    if (count_ < bounds_.least) return on_error(RowNotFound("no row has the id to be saved; add one with insert()"));
    is_whole_ = true;
    drain();
  }

 private:
  bool holds_any() const noexcept { return first_ || !rest_.empty(); }

  void pump() noexcept override {
    if (!is_whole_) return;
    if (first_ && claim()) emit(first_.take().item());
    while (!first_ && !rest_.empty() && may_produce()) emit(rest_.pop().item());
    if (!holds_any()) complete();
  }

  void on_cancel() noexcept override {
    upstream_.cancel();
    discard_held();
  }

  void discard_held() noexcept {
    first_.discard();
    rest_.discard();
  }

  const Bounds bounds_;
  std::size_t count_ = 0;
  /// Apart from the queue, which most results then have no need of.
  HeldItem first_;
  ItemQueue rest_;
  bool is_whole_ = false;
};

}  // namespace

Source gather(Site site, Source source, Bounds bounds) {
  return make_operator<GatherStage>(site, std::move(source), bounds);
}

}  // namespace sluice::data::detail
