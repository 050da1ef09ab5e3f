#include <sluice/reactive/operators/defer.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

class DeferStage final : public Operator {
 public:
  using Operator::Operator;
  void begin(Source supplied) noexcept { upstream_.subscribe(std::move(supplied), *this); }
};

}  // namespace

void subscribe_owning(Source source, Receiver& down) noexcept { (new DeferStage(down))->begin(std::move(source)); }

Source defer_source(Site site, Function<Source()> supply, WorkerPool* placement) {
  auto subscribe = [supply = std::move(supply)](Receiver& down) {
    try {
      subscribe_owning(supply(), down);
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  };
  return make_source(site, std::move(subscribe), placement);
}

Source unplaced(Source source) {
  if (source->placement() == nullptr) return source;
  return defer_source({nullptr}, [source = std::move(source)] { return source; });
}

}  // namespace sluice::detail
