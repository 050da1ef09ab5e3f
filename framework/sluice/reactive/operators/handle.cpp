#include <sluice/reactive/operators/handle.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

class HandleStage final : public Operator {
 public:
  HandleStage(Receiver& down, const Handler& handler) noexcept : Operator(down), handler_(handler) {}

  void on_next(Item item) noexcept override {
    Round round;
    if (!attempt([&] { handler_(state_, item, round); })) return round.element.discard();
    if (round.passes || round.element) {
      emit(round.passes ? item : round.element.item());
    } else if (!round.ends) {
      upstream_.request(1);
    }
    if (round.error) return cancel_and_fail(std::move(*round.error));
    if (round.ends) cancel_and_complete();
  }

 private:
  const Handler& handler_;
  HeldItem state_;
};

}  // namespace

Source handle(Site site, Source source, Handler handler) {
  return make_operator<HandleStage>(site, std::move(source), std::move(handler));
}

void pass_if(bool wanted, Item item, Round& round) noexcept {
  round.passes = wanted;
  if (!wanted) discard(item);
}

Source take_while(Site site, Source source, ItemTest test) {
  return handle(site, std::move(source), [test = std::move(test)](HeldItem&, Item item, Round& round) {
    pass_if(test(item), item, round);
    if (!round.passes) round.end();
  });
}

Source take_until(Site site, Source source, ItemTest test) {
  return handle(site, std::move(source), [test = std::move(test)](HeldItem&, Item item, Round& round) {
    round.passes = true;
    try {
      if (test(item)) round.end();
    } catch (...) {
      round.end(Error::current());
    }
  });
}

Source skip_until(Site site, Source source, ItemTest test, bool opens_at) {
  return handle(site, std::move(source), [test = std::move(test), opens_at](HeldItem& state, Item item, Round& round) {
    bool& is_open = state_of<bool>(state);
    is_open = is_open || test(item) == opens_at;
    pass_if(is_open, item, round);
  });
}

}  // namespace sluice::detail
