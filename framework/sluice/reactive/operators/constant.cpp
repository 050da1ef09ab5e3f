#include <sluice/reactive/operators/constant.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

class NeverStage final : public Stage {
 public:
  using Stage::Stage;
  void request(Demand /*count*/) noexcept override {}
};

}  // namespace

Source empty_source(Site site) {
  return make_source(site, [](Receiver& down) { subscribe_empty(down); });
}

Source error_source(Site site, Error error) {
  return make_source(site, [error = std::move(error)](Receiver& down) { subscribe_failed(down, error); });
}

Source never_source(Site site) {
  return make_source(site, [](Receiver& down) { (new NeverStage(down))->open(); });
}

}  // namespace sluice::detail
