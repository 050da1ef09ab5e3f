#include <sluice/reactive/operators/concat.hpp>

#include <sluice/reactive/detail/switching.hpp>
#include <sluice/reactive/operators/constant.hpp>
#include <sluice/reactive/operators/defer.hpp>

namespace sluice::detail {
namespace {

class ConcatStage final : public Switching {
 public:
  ConcatStage(Receiver& down, const Sources& sources) noexcept : Switching(down), sources_(sources) {}

  void on_complete() noexcept override {
    if (++position_ == sources_.size()) return complete();
    switch_to(sources_[position_]);
  }

 private:
  const Sources& sources_;
  std::size_t position_ = 0;
};

class ThenStage final : public Switching {
 public:
  ThenStage(Receiver& down, const Source& next, bool goes_on_at_element) noexcept
      : Switching(down), following_(next), goes_on_at_element_(goes_on_at_element) {}

  void begin(const Source& first) noexcept { upstream_.subscribe(first, *this); }

  void on_subscribe(StagePtr upstream) noexcept override {
    const bool is_first = !has_switched();
    Switching::on_subscribe(std::move(upstream));
    if (is_first) upstream_.request(unbounded);
  }

  void request(Demand count) noexcept override {
    if (has_switched()) return Switching::request(count);
    demand_ = add_demand(demand_, count);
  }

  void on_next(Item item) noexcept override {
    if (has_switched()) return Switching::on_next(item);
    if (goes_on_at_element_) return switch_to(following_);
    discard(item);
  }

  void on_complete() noexcept override {
    if (has_switched() || !following_) return complete();
    switch_to(following_);
  }

 private:
  const Source& following_;
  const bool goes_on_at_element_;
};

}  // namespace

Source concat(Site site, Sources sources) {
  if (sources.empty()) return empty_source(site);
  Source first = sources.front();
  return make_operator<ConcatStage>(site, std::move(first), std::move(sources));
}

Source start_with(Site site, Source source, Source start) {
  WorkerPool* placement = source->placement();
  Source both = concat(site, {std::move(start), std::move(source)});
  if (both->placement() == placement) return both;
  return defer_source(site, [both = std::move(both)] { return both; }, placement);
}

Source then(Site site, Source source, Source next) {
  return make_operator<ThenStage>(site, std::move(source), std::move(next), false);
}

Source delay_subscription(Site site, Source source, Source trigger) {
  WorkerPool* placement = source->placement();
  auto subscribe = [source = std::move(source), trigger = std::move(trigger)](Receiver& down) {
    (new ThenStage(down, source, true))->begin(trigger);
  };
  return make_source(site, std::move(subscribe), placement);
}

}  // namespace sluice::detail
