#include <sluice/reactive/operators/until_other.hpp>

#include <sluice/reactive/detail/accompanied.hpp>

namespace sluice::detail {
namespace {

class UntilOtherStage final : public Accompanied {
 public:
  UntilOtherStage(Receiver& down, const Source& other, bool skips) noexcept : Accompanied(down, other), skips_(skips) {}

 private:
  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &other_) return on_input_complete(from);
    if (!skips_ || fired_) return deliver(item);
    skip(item);
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &main_ || !skips_) return finish();
    fired_ = true;
    other_.cancel();
  }

  const bool skips_;
  bool fired_ = false;
};

}  // namespace

Source take_until_other(Site site, Source source, Source other) {
  return make_queueing<UntilOtherStage>(site, std::move(source), std::move(other), false);
}

Source skip_until_other(Site site, Source source, Source other) {
  return make_queueing<UntilOtherStage>(site, std::move(source), std::move(other), true);
}

}  // namespace sluice::detail
