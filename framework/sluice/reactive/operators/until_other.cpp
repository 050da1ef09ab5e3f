#include <sluice/reactive/operators/until_other.hpp>

#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

class UntilOtherStage final : public Queueing {
 public:
  UntilOtherStage(Receiver& down, const Source& other, bool skips) noexcept
      : Queueing(down), other_source_(other), skips_(skips) {}

  void begin(const Source& source) noexcept {
    other_.subscribe(other_source_, unbounded);
    follow(main_, source, 0);
  }

 private:
  void on_demand(Demand count) noexcept override { main_.request(count); }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &other_) return on_input_complete(from);
    if (!skips_ || fired_) return deliver(item);
    discard(item);
    main_.request(1);
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &main_ || !skips_) return finish();
    fired_ = true;
    other_.cancel();
  }

  const Source& other_source_;
  const bool skips_;
  bool fired_ = false;
  Input main_{*this};
  Input other_{*this};
};

}  // namespace

Source take_until_other(Site site, Source source, Source other) {
  return make_queueing<UntilOtherStage>(site, std::move(source), std::move(other), false);
}

Source skip_until_other(Site site, Source source, Source other) {
  return make_queueing<UntilOtherStage>(site, std::move(source), std::move(other), true);
}

}  // namespace sluice::detail
