#include <sluice/reactive/operators/generate.hpp>

#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {
namespace {

class GenerateStage final : public Draining<Stage> {
 public:
  GenerateStage(Receiver& down, const Generator& generator, HeldItem state) noexcept
      : Draining(down), generator_(generator), state_(std::move(state)) {}

 private:
  void pump() noexcept override {
    pumping_ = true;
    while (may_produce()) take_round();
    pumping_ = false;
    if (done()) clean_up();
  }

  void take_round() noexcept {
    Round round;
    try {
      generator_.step(state_, round);
    } catch (...) {
      round.end(Error::current());
    }
    if (round.element) {
      emit(round.element.item());
    } else if (!round.ends) {
      round.end(IllegalStateError("generate's callback must call next, complete or error each time"));
    }
    if (round.error) return fail(std::move(*round.error));
    if (round.ends) complete();
  }

  void on_cancel() noexcept override {
    if (!pumping_) clean_up();
  }

  void clean_up() noexcept {
    if (generator_.clean_up) call_or_drop_error([this] { generator_.clean_up(state_); });
    state_.reset();
  }

  const Generator& generator_;
  HeldItem state_;
  bool pumping_ = false;
};

}  // namespace

Source generate(Site site, Generator generator) {
  return make_source(site, [generator = std::move(generator)](Receiver& down) {
    try {
      HeldItem state;
      if (generator.start) generator.start(state);
      (new GenerateStage(down, generator, std::move(state)))->open();
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  });
}

}  // namespace sluice::detail
