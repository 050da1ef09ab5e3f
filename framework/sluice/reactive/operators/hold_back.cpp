#include <sluice/reactive/operators/hold_back.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>

#include <list>

namespace sluice::detail {
namespace {

class HoldingBack : public Queueing {
 protected:
  using Queueing::Queueing;

  void on_stop() noexcept override { held_.discard(); }

  ItemQueue held_;
  Input main_{*this};
};

class TakeLastStage final : public HoldingBack {
 public:
  TakeLastStage(Receiver& down, Demand count) noexcept : HoldingBack(down), count_(count) {}

  void begin(const Source& source) noexcept { follow(main_, source, unbounded); }

 private:
  void on_input_next(Input& /*from*/, Item item) noexcept override {
    held_.push(item);
    if (std::cmp_greater(held_.size(), count_)) discard(held_.pop().item());
  }

  void on_input_complete(Input& /*from*/) noexcept override {
    queue_.swap(held_);
    finish();
  }

  const Demand count_;
};

class SkipLastStage final : public HoldingBack {
 public:
  SkipLastStage(Receiver& down, Demand count) noexcept : HoldingBack(down), count_(count) {}

  void begin(const Source& source) noexcept { follow(main_, source, count_); }

 private:
  void on_demand(Demand count) noexcept override { main_.request(count); }

  void on_input_next(Input& /*from*/, Item item) noexcept override {
    held_.push(item);
    if (std::cmp_greater(held_.size(), count_)) deliver(held_.pop().item());
  }

  const Demand count_;
};

class SortStage final : public Queueing {
 public:
  SortStage(Receiver& down, const Function<bool(Item, Item)>& less) noexcept : Queueing(down), less_(less) {}

  void begin(const Source& source) noexcept { follow(main_, source, unbounded); }

 private:
  void on_input_next(Input& /*from*/, Item item) noexcept override { unsorted_.push(item); }

  void on_input_complete(Input& /*from*/) noexcept override {
    // Taken out of the stage, so that a cancellation from inside `less` cannot touch them.
    ItemQueue all;
    all.swap(unsorted_);
    std::list<Item> order;
    while (order.size() < all.size()) order.push_back(all.at(order.size()));
    if (!attempt([&] { order.sort(less_); })) return all.discard();
    for (const Item item : order) queue_.push(item);
    finish();
  }

  void on_stop() noexcept override { unsorted_.discard(); }

  const Function<bool(Item, Item)>& less_;
  ItemQueue unsorted_;
  Input main_{*this};
};

class DelaySequenceStage final : public HoldingBack {
 public:
  DelaySequenceStage(Receiver& down, Duration delay) noexcept : HoldingBack(down), delay_(delay) {}

  void begin(const Source& source) noexcept { follow(main_, source, 0); }

 private:
  void on_demand(Demand count) noexcept override { main_.request(count); }

  void on_input_next(Input& /*from*/, Item item) noexcept override {
    Instant due = after(now(), delay_);
    held_.push(item);
    due_times_.push(Item::of(due));
    if (held_.size() == 1) timer_.start_at(due);
  }

  void on_input_error(Input& from, Error error) noexcept override {
    failure_ = std::move(error);
    on_input_complete(from);
  }

  void on_input_complete(Input& /*from*/) noexcept override {
    if (held_.empty()) return finish(failure_);
    // Behind waiting elements, the end is shifted as they are.
    Instant due = after(now(), delay_);
    due_times_.push(Item::of(due));
  }

  void on_time() noexcept {
    if (held_.empty()) return finish(failure_);
    due_times_.pop();
    if (!due_times_.empty()) timer_.start_at(due_times_.at(0).as<Instant>());
    deliver(held_.pop().item());
  }

  void on_stop() noexcept override {
    timer_.stop();
    HoldingBack::on_stop();
  }

  const Duration delay_;
  ItemQueue due_times_;
  std::optional<Error> failure_;
  Timer timer_{callback<&DelaySequenceStage::on_time>(this)};
};

}  // namespace

Source take_last(Site site, Source source, Demand count) {
  require_not_negative(site, "the count", count);
  return make_queueing<TakeLastStage>(site, std::move(source), count);
}

Source skip_last(Site site, Source source, Demand count) {
  require_not_negative(site, "the count", count);
  return make_queueing<SkipLastStage>(site, std::move(source), count);
}

Source sort(Site site, Source source, Function<bool(Item, Item)> less) {
  return make_queueing<SortStage>(site, std::move(source), std::move(less));
}

Source delay_sequence(Site site, Source source, Duration delay) {
  return make_queueing<DelaySequenceStage>(site, std::move(source), delay);
}

}  // namespace sluice::detail
