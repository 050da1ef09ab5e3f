#include <sluice/reactive/operators/flat_map_sequential.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <deque>

namespace sluice::detail {
namespace {

class FlatMapSequentialStage final : public Queueing {
 public:
  FlatMapSequentialStage(Receiver& down, const SourceFor& inner_for, Demand concurrency, Demand prefetch) noexcept
      : Queueing(down), inner_for_(inner_for), concurrency_(concurrency), prefetch_(prefetch) {}

  void begin(const Source& source) noexcept { follow(outer_, source, concurrency_); }

 private:
  struct Inner final : Input {
    using Input::Input;
    ItemQueue waiting;
  };

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &outer_) return start_inner(item);
    static_cast<Inner&>(from).waiting.push(item);
    drain();
  }

  void start_inner(Item item) noexcept {
    Source source;
    if (!attempt([&] { source = inner_for_(item); })) return;
    inners_.push_back(std::make_unique<Inner>(static_cast<Queueing&>(*this)));
    inners_.back()->subscribe(std::move(source), prefetch_);
  }

  void on_input_complete(Input& /*from*/) noexcept override { drain(); }

  void advance() noexcept override {
    while (!inners_.empty() && !stopped()) {
      Inner& head = *inners_.front();
      if (!head.waiting.empty()) {
        if (unmet() == 0) return;
        deliver(head.waiting.pop().item());
        head.refill(prefetch_);
      } else if (head.completed()) {
        head.unlink();
        Worker::current().retire(inners_.front().release());
        inners_.pop_front();
        if (concurrency_ != unbounded) outer_.request(1);
      } else {
        return;
      }
    }
    if (outer_.completed()) finish();
  }

  void on_stop() noexcept override {
    for (const auto& inner : inners_) inner->waiting.discard();
  }

  const SourceFor& inner_for_;
  const Demand concurrency_;
  const Demand prefetch_;
  Input outer_{*this};
  std::deque<std::unique_ptr<Inner>> inners_;
};

}  // namespace

Source flat_map_sequential(Site site, Source source, SourceFor inner_for, Demand concurrency, Demand prefetch) {
  require_positive(site, "concurrency", concurrency);
  require_positive(site, "prefetch", prefetch);
  return make_queueing<FlatMapSequentialStage>(site, std::move(source), std::move(inner_for), concurrency, prefetch);
}

}  // namespace sluice::detail
