#include <sluice/reactive/operators/slice.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/operators/constant.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

class TakeStage final : public Operator {
 public:
  TakeStage(Receiver& down, Demand count) noexcept : Operator(down), unrequested_(count), remaining_(count) {}

  void request(Demand count) noexcept override {
    const Demand allowed = std::min(count, unrequested_);
    unrequested_ -= allowed;
    if (allowed > 0) upstream_.request(allowed);
  }

  void on_next(Item item) noexcept override {
    const bool last = --remaining_ == 0;
    emit(item);
    if (last) cancel_and_complete();
  }

 private:
  Demand unrequested_;
  Demand remaining_;
};

class SkipStage final : public Operator {
 public:
  SkipStage(Receiver& down, Demand count) noexcept : Operator(down), count_(count), remaining_(count) {}

  void on_subscribe(StagePtr upstream) noexcept override {
    Operator::on_subscribe(std::move(upstream));
    if (count_ > 0) upstream_.request(count_);
  }

  void on_next(Item item) noexcept override {
    if (remaining_ == 0) return emit(item);
    --remaining_;
    discard(item);
  }

 private:
  const Demand count_;
  Demand remaining_;
};

}  // namespace

Source take(Site site, Source source, Demand count) {
  require_not_negative(site, "the count", count);
  if (count == 0) return empty_source(site);
  return make_operator<TakeStage>(site, std::move(source), count);
}

Source skip(Site site, Source source, Demand count) {
  require_not_negative(site, "the count", count);
  return make_operator<SkipStage>(site, std::move(source), count);
}

}  // namespace sluice::detail
