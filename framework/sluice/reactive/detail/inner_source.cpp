#include <sluice/reactive/detail/inner_source.hpp>

namespace sluice::detail {
namespace {

class KeepAliveRecipe final : public Recipe {
 public:
  KeepAliveRecipe(Source source, Ref<const Counted> owner) noexcept
      : Recipe({"keep_alive", source->site().where}, source->placement()),
        owner_(std::move(owner)),
        source_(std::move(source)) {}

  void subscribe(Receiver& down) const noexcept override { source_->subscribe(down); }

 private:
  /// First, so that it outlives the frame of a coroutine that was never subscribed.
  Ref<const Counted> owner_;
  Source source_;
};

}  // namespace

constinit thread_local const Counted* LendScope::lent_ = nullptr;

Source keep_alive(Source source, Ref<const Counted> owner) {
  return make_ref<KeepAliveRecipe>(std::move(source), std::move(owner));
}

}  // namespace sluice::detail
