#include <sluice/reactive/operators/expand.hpp>

#include <sluice/reactive/detail/queueing.hpp>
#include <sluice/reactive/detail/switching.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {
namespace {

class ExpandStage final : public Switching {
 public:
  ExpandStage(Receiver& down, const SourceFor& children_of) noexcept : Switching(down), children_of_(children_of) {}

  void on_next(Item item) noexcept override {
    std::optional<Error> failure;
    try {
      Source children = children_of_(item);
      frontier_.push(Item::of(children));
    } catch (...) {
      failure = Error::current();
    }
    Switching::on_next(item);
    if (failure) cancel_and_fail(std::move(*failure));
  }

  void on_complete() noexcept override {
    if (frontier_.empty()) return complete();
    switch_to(frontier_.pop().item().take<Source>());
  }

 private:
  const SourceFor& children_of_;
  ItemQueue frontier_;
};

class ExpandDeepStage final : public Queueing {
 public:
  ExpandDeepStage(Receiver& down, const SourceFor& children_of) noexcept : Queueing(down), children_of_(children_of) {}

  void begin(const Source& source) noexcept { follow(push_level(), source, 1); }

 private:
  Input& push_level() {
    asked_ = true;
    return *levels_.emplace_back(std::make_unique<Input>(static_cast<Queueing&>(*this)));
  }

  void on_input_next(Input& /*from*/, Item item) noexcept override {
    std::optional<Error> failure;
    try {
      children_ = children_of_(item);
    } catch (...) {
      failure = Error::current();
    }
    deliver(item);
    if (failure) return finish(std::move(failure));
    drain();
  }

  void on_input_complete(Input& /*from*/) noexcept override { drain(); }

  void advance() noexcept override {
    if (levels_.empty() || !queue_.empty() || !spend()) return;
    if (children_) return push_level().subscribe(std::move(children_), 1);
    while (levels_.back()->completed()) {
      levels_.back()->unlink();
      Worker::current().retire(levels_.back().release());
      levels_.pop_back();
      asked_ = false;
      if (levels_.empty()) return finish();
    }
    if (!std::exchange(asked_, true)) levels_.back()->request(1);
  }

  const SourceFor& children_of_;
  std::vector<std::unique_ptr<Input>> levels_;
  /// Those of the latest element, which are subscribed once it has been emitted.
  Source children_;
  bool asked_ = false;
};

}  // namespace

Source expand(Site site, Source source, SourceFor children_of) {
  return make_operator<ExpandStage>(site, std::move(source), std::move(children_of));
}

Source expand_deep(Site site, Source source, SourceFor children_of) {
  return make_queueing<ExpandDeepStage>(site, std::move(source), std::move(children_of));
}

}  // namespace sluice::detail
