#include <sluice/reactive/operators/using.hpp>

#include <sluice/reactive/detail/queueing.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {
namespace {

/// Makes the source that uses a resource, and that keeps it for as long as any thread runs that source.
Source source_using(const SourceFor& use, const Ref<Kept>& resource) {
  try {
    const LendScope scope(*resource);
    return keep_alive(use(resource->element.item()), resource);
  } catch (...) {
    return error_source({"error"}, Error::current());
  }
}

class UsingStage final : public Operator {
 public:
  UsingStage(Receiver& down, const Using& steps, Item resource)
      : Operator(down), steps_(steps), resource_(make_ref<Kept>(resource)) {}

  void begin() noexcept { upstream_.subscribe(source_using(steps_.use, resource_), *this); }

  void on_next(Item item) noexcept override {
    if (auto failure = steps_.is_mono && steps_.eager ? release() : std::nullopt) {
      discard(item);
      return cancel_and_fail(std::move(*failure));
    }
    emit(item);
  }

  void on_error(Error error) noexcept override { end(std::move(error)); }
  void on_complete() noexcept override { end(std::nullopt); }

 private:
  void end(std::optional<Error> error) noexcept {
    if (auto failure = steps_.eager ? release() : std::nullopt) {
      if (error) drop_error(*error);
      error = std::move(failure);
    }
    if (error) {
      fail(std::move(*error));
    } else {
      complete();
    }
    release_late();
  }

  void on_cancel() noexcept override {
    upstream_.cancel();
    release_late();
  }

  void release_late() noexcept {
    if (const auto failure = release()) drop_error(*failure);
  }

  /// Returns what the callback threw.
  std::optional<Error> release() noexcept {
    try {
      if (!std::exchange(released_, true)) steps_.release(resource_->element.item());
      return std::nullopt;
    } catch (...) {
      return Error::current();
    }
  }

  const Using& steps_;
  const Ref<Kept> resource_;
  bool released_ = false;
};

class UsingWhenStage;

/// A clean-up, which belongs to the worker so that it outlives a subscriber that cancels.
class CleanUp final : public Root, public Receiver {
 public:
  /// Null once nobody waits for the result.
  UsingWhenStage* waiter = nullptr;

  void begin(Source source) noexcept { upstream_.subscribe(std::move(source), *this); }

 private:
  void on_subscribe(StagePtr stage) noexcept override {
    upstream_.adopt(std::move(stage));
    upstream_.request(unbounded);
  }

  void on_next(Item /*item*/) noexcept override {}
  void on_error(Error error) noexcept override { end(std::move(error)); }
  void on_complete() noexcept override { end(std::nullopt); }
  void end(std::optional<Error> failure) noexcept;

  void abandon() noexcept override {
    const ContextScope scope(context_);
    upstream_.cancel();
    if (waiter != nullptr) end(RejectedError("the scheduler shut down during a clean-up"));
  }

  const Context context_ = Context::current();
  Upstream upstream_;
};

class UsingWhenStage final : public Queueing {
 public:
  UsingWhenStage(Receiver& down, const UsingWhen& steps) noexcept : Queueing(down), steps_(steps) {}

  void begin(const Source& resources) noexcept { follow(resources_, resources, unbounded); }

  void on_cleaned_up(std::optional<Error> failure) noexcept {
    clean_up_ = nullptr;
    if (failure && outcome_) drop_error(*outcome_);
    if (!failure) failure = outcome_;
    if (!failure && result_) deliver(result_.take().item());
    finish(std::move(failure));
  }

 private:
  void on_demand(Demand count) noexcept override { main_.request(count); }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &resources_) {
      resource_ = make_ref<Kept>(item);
      Source source = source_using(steps_.use, resource_);
      if (!stopped()) main_.subscribe(std::move(source), unmet());
    } else if (steps_.is_mono) {
      result_.hold(item);
    } else {
      deliver(item);
    }
  }

  void on_input_error(Input& from, Error error) noexcept override {
    if (&from == &resources_) return finish(std::move(error));
    outcome_ = error;
    clean_up([&](Item resource) {
      // A coroutine may refer to both arguments.
      const auto lent =
          make_ref<Lent<std::pair<Ref<Kept>, Error>, std::pair<Ref<Kept>, Error>>>(std::pair(resource_, error));
      const LendScope scope(*lent);
      return steps_.on_error(resource, lent->argument.second);
    });
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &main_) return clean_up(steps_.on_complete);
    if (!resource_) finish();
  }

  void on_stop() noexcept override {
    result_.discard();
    if (clean_up_ != nullptr) std::exchange(clean_up_, nullptr)->waiter = nullptr;
    if (resource_) clean_up(steps_.on_cancel);
  }

  void clean_up(const SourceFor& source_for) noexcept {
    if (std::exchange(cleaning_, true)) return;
    Source source = source_using(source_for, resource_);
    auto* running = new CleanUp;
    if (!stopped()) {
      running->waiter = this;
      clean_up_ = running;
    }
    running->begin(std::move(source));
  }

  const UsingWhen& steps_;
  Ref<Kept> resource_;
  HeldItem result_;
  std::optional<Error> outcome_;
  CleanUp* clean_up_ = nullptr;
  bool cleaning_ = false;
  Input resources_{*this};
  Input main_{*this};
};

void CleanUp::end(std::optional<Error> failure) noexcept {
  retire();
  if (waiter != nullptr) return std::exchange(waiter, nullptr)->on_cleaned_up(std::move(failure));
  if (failure) drop_error(*failure);
}

}  // namespace

Source using_resource(Site site, Using steps) {
  return make_source(site, [steps = std::move(steps)](Receiver& down) {
    try {
      const HeldItem resource = steps.acquire();
      (new UsingStage(down, steps, resource.item()))->begin();
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  });
}

Source using_when(Site site, Source resources, UsingWhen steps) {
  return make_queueing<UsingWhenStage>(site, std::move(resources), std::move(steps));
}

}  // namespace sluice::detail
