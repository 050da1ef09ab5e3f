#include <sluice/reactive/operators/consult.hpp>

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/operators/backpressure.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/fold.hpp>

namespace sluice::detail {
namespace {

/// `steps_for(kept)` decides what is emitted. An element that it leaves in `kept` is discarded.
template <class StepsFor>
SourceFor consult(Site site, SourceFor ask, StepsFor steps_for) {
  return [site, ask = std::move(ask), steps_for = std::move(steps_for)](Item item) {
    const auto kept = make_ref<Kept>(item);
    const LendScope scope(*kept);
    Source answers = ask(kept->element.item());
    Fold steps = steps_for(kept);
    // The element stays whole: work on another thread may still be reading it after a cancellation.
    steps.abandon = [kept](HeldItem&) {
      if (kept->element) discard(kept->element.item());
    };
    return run_eagerly(site, fold(site, unplaced(std::move(answers)), std::move(steps)));
  };
}

}  // namespace

SourceFor after_consulting(Site site, SourceFor ask) {
  return consult(site, std::move(ask), [](const Ref<Kept>& kept) {
    return Fold{.step = [](HeldItem&, Item) { return true; },
                .finish = [kept](HeldItem& result) { result.hold(kept->element.take().item()); }};
  });
}

SourceFor if_approved(Site site, SourceFor ask) {
  return consult(site, std::move(ask), [](const Ref<Kept>& kept) {
    const auto step = [kept](HeldItem& result, Item answer) {
      if (answer.as<bool>()) {
        result.hold(kept->element.item());
      } else {
        discard(kept->element.item());
      }
      return false;
    };
    return Fold{.step = step, .finish = [kept](HeldItem&) { kept->element.discard(); }};
  });
}

SourceFor with_answer(Site site, SourceFor ask, Combine combine) {
  return consult(site, std::move(ask), [combine = std::move(combine)](const Ref<Kept>& kept) {
    const auto finish = [kept, combine](HeldItem& result) {
      if (!result) return kept->element.discard();
      HeldItem parts[] = {kept->element.take(), result.take()};
      result.hold(combine(parts).item());
    };
    const auto step = [](HeldItem& result, Item answer) {
      result.hold(answer);
      return true;
    };
    return Fold{.step = step, .finish = finish};
  });
}

}  // namespace sluice::detail
