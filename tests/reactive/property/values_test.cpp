#include "value_model.hpp"

#include <sluice/test/virtual_time.hpp>

#include <doctest/doctest.h>
#include <support/captured_log.hpp>

namespace property {
namespace {

using namespace sluice;

/// Requests, pauses and cancels at random, from inside `on_next` and between turns.
class Fickle final : public Subscriber<int> {
 public:
  Fickle(Dice& dice, int cancel_odds) : dice_(dice), cancel_odds_(cancel_odds) {}

  void act() {
    if (!end.empty()) return;
    if (cancel_odds_ > 0 && dice_.one_in(cancel_odds_)) {
      end = "cancel";
      subscription_->cancel();
    } else if (dice_.one_in(2)) {
      const Demand count = dice_.one_in(30) ? unbounded : dice_.between(1, 3);
      demand = detail::add_demand(demand, count);
      subscription_->request(count);
    }
  }

  void on_subscribe(std::shared_ptr<Subscription> subscription) override {
    subscription_ = std::move(subscription);
    act();
  }

  void on_next(int value) override {
    if (demand == 0 || in_on_next_) end = "an element out of turn";
    detail::use_one(demand);
    values.push_back(value);
    in_on_next_ = true;
    if (dice_.one_in(2)) act();
    in_on_next_ = false;
  }

  void on_error(Error /*error*/) override { end += "error"; }
  void on_complete() override { end += "complete"; }

  std::vector<int> values;
  std::string end;
  Demand demand = 0;

 private:
  Dice& dice_;
  const int cancel_odds_;
  std::shared_ptr<Subscription> subscription_;
  bool in_on_next_ = false;
};

void compare_with_model(unsigned seed) {
  Dice dice(seed);
  test::VirtualTime time;
  const Modelled model = random_pipeline(dice, dice.between(1, 6));
  INFO("seed ", seed, ": ", model.text);
  for (const int cancel_odds : {0, 8}) {
    const auto subscriber = std::make_shared<Fickle>(dice, cancel_odds);
    model.flux.subscribe(subscriber);
    while (subscriber->end.empty()) {
      if (subscriber->demand == 0 || dice.one_in(4)) {
        time.advance_by(Duration(dice.between(0, 8)));
        subscriber->act();
      } else if (!time.step()) {
        subscriber->end = "stalled";
      }
    }
    std::vector<int> expected = model.values;
    if (subscriber->end == "cancel") {
      expected.resize(std::min(expected.size(), subscriber->values.size()));
    } else {
      CHECK(subscriber->end == (model.fails ? "error" : "complete"));
    }
    CHECK(detail::print(subscriber->values) == detail::print(expected));
    time.advance_by(Duration::zero());
    CHECK_MESSAGE(!time.step(), "something still runs after the end");
  }
}

}  // namespace

TEST_CASE("random pipelines give what a plain model does, under random demand and cancellation") {
  const support::CapturedLog errors_after_cancellation;
  compare_with_model(0);
  const auto blocks = sluice::detail::pool::blocks_in_use();
  for (unsigned seed = 1; seed <= 2000; ++seed) compare_with_model(seed);
  CHECK(sluice::detail::pool::blocks_in_use() == blocks);
}

}  // namespace property
