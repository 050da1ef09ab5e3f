#include <sluice/reactive/operators/fold.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/operators/constant.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/fallback.hpp>

namespace sluice::detail {
namespace {

class FoldStage final : public Operator {
 public:
  FoldStage(Receiver& down, const Fold& steps) noexcept : Operator(down), steps_(steps) {}

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    std::optional<Error> failure;
    try {
      if (steps_.start) steps_.start(state_);
    } catch (...) {
      failure = Error::current();
      upstream_.cancel();
    }
    open();
    if (failure) fail(std::move(*failure));
  }

  void request(Demand /*count*/) noexcept override {
    if (std::exchange(requested_, true)) return;
    if (finished_) return deliver();
    upstream_.request(unbounded);
  }

  void on_next(Item item) noexcept override {
    bool wants_more = true;
    if (!run([&] { wants_more = steps_.step(state_, item); }) || wants_more) return;
    upstream_.cancel();
    deliver();
  }

  void on_error(Error error) noexcept override {
    abandon();
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    if (steps_.finish && !run([this] { steps_.finish(state_); })) return;
    finished_ = true;
    if (requested_ || !state_) deliver();
  }

 private:
  /// Runs a callback that uses the state, which a cancellation from inside it must therefore leave alone.
  template <class F>
  bool run(F step) noexcept {
    stepping_ = true;
    attempt(step);
    stepping_ = false;
    if (done()) abandon();
    return !done();
  }

  void deliver() noexcept {
    delivered_ = true;
    if (state_) emit(state_.take().item());
    complete();
  }

  void on_cancel() noexcept override {
    upstream_.cancel();
    if (!stepping_ && !delivered_) abandon();
  }

  void abandon() noexcept {
    if (steps_.abandon) steps_.abandon(state_);
    state_.reset();
  }

  const Fold& steps_;
  HeldItem state_;
  bool requested_ = false;
  bool finished_ = false;
  bool stepping_ = false;
  bool delivered_ = false;
};

template <class E>
Source fail_if_empty(Site site, Source source, const char* problem) {
  const auto failure = [site, problem] { return error_source(site, E(describe(site) + problem)); };
  return switch_if_empty(site, std::move(source), defer_source(site, failure));
}

}  // namespace

Source fold(Site site, Source source, Fold steps) {
  return make_operator<FoldStage>(site, std::move(source), std::move(steps));
}

void discard_state(HeldItem& state) noexcept { state.discard(); }

Source count_elements(Site site, Source source) {
  const auto step = [](HeldItem& state, Item item) {
    ++state.item().as<std::int64_t>();
    discard(item);
    return true;
  };
  return fold(site, std::move(source), {.start = [](HeldItem& state) { hold(state, std::int64_t{0}); }, .step = step});
}

Source search(Site site, Source source, ItemTest test, bool verdict) {
  auto step = [test = std::move(test), verdict](HeldItem& state, Item item) {
    const bool decided = test(item) == verdict;
    if (decided) hold(state, verdict);
    discard(item);
    return !decided;
  };
  return fold(site, std::move(source),
              {.step = std::move(step), .finish = [verdict](HeldItem& state) { hold(state, !verdict); }});
}

Source has_elements(Site site, Source source) {
  return search(site, std::move(source), [](Item) { return true; }, true);
}

Source element_at(Site site, Source source, Demand index) {
  require_not_negative(site, "the index", index);
  const auto step = [index](HeldItem& state, Item item) {
    const bool is_early = state_of<Demand>(state)++ < index;
    if (is_early) {
      discard(item);
    } else {
      state.hold(item);
    }
    return is_early;
  };
  return fold(site, std::move(source), {.step = step, .finish = [](HeldItem& state) { state.reset(); }});
}

Source last_element(Site site, Source source) {
  const auto step = [](HeldItem& state, Item item) {
    state.discard();
    state.hold(item);
    return true;
  };
  return fold(site, std::move(source), {.step = step, .abandon = &discard_state});
}

Source single_element(Site site, Source source) {
  const auto step = [site](HeldItem& state, Item item) {
    if (state) {
      discard(item);
      throw TooManyElementsError(describe(site) + ": the source has more than one element");
    }
    state.hold(item);
    return true;
  };
  return fold(site, std::move(source), {.step = step, .abandon = &discard_state});
}

Source require_element(Site site, Source source) {
  return fail_if_empty<NoSuchElementError>(site, std::move(source), ": the source is empty");
}

Source require_element_at(Site site, Source source, Demand index) {
  return fail_if_empty<std::out_of_range>(site, element_at(site, std::move(source), index),
                                          ": the source ended before that index");
}

}  // namespace sluice::detail
