#include <sluice/reactive/operators/context_write.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

/// The border between two Contexts: each call that crosses it switches to the other side's.
class ContextStage final : public Operator {
 public:
  ContextStage(Receiver& down, Context upstream_context) noexcept
      : Operator(down), above_(std::move(upstream_context)) {}

  void begin(const Source& source) noexcept {
    const ContextScope scope(above_);
    source->subscribe(*this);
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    const ContextScope scope(below_);
    Operator::on_subscribe(std::move(upstream));
  }

  void on_next(Item item) noexcept override {
    const ContextScope scope(below_);
    emit(item);
  }

  void on_error(Error error) noexcept override {
    const ContextScope scope(below_);
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    const ContextScope scope(below_);
    complete();
  }

  void request(Demand count) noexcept override {
    const ContextScope scope(above_);
    upstream_.request(count);
  }

 private:
  void on_cancel() noexcept override {
    const ContextScope scope(above_);
    upstream_.cancel();
  }

  const Context above_;
  const Context below_ = Context::current();
};

Source change_context(Site site, Source source, Function<Context()> upstream_context) {
  WorkerPool* placement = source->placement();
  auto subscribe = [source = std::move(source), upstream_context = std::move(upstream_context)](Receiver& down) {
    try {
      Context context = upstream_context();
      (new ContextStage(down, std::move(context)))->begin(source);
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  };
  return make_source(site, std::move(subscribe), placement);
}

}  // namespace

Source context_write(Site site, Source source, Function<Context(Context)> change) {
  return change_context(site, std::move(source), [change = std::move(change)] {
    const Context below = Context::current();
    return change(below).with_hooks(below.hooks());
  });
}

Source on_discard(Site site, Source source, Function<void(Item)> hook) {
  return change_context(site, std::move(source), [hook = std::move(hook)] {
    ContextHooks hooks = Context::current().hooks();
    hooks.on_discard = [hook, later = hooks.on_discard](Item item) {
      hook(item);
      if (later) later(item);
    };
    return Context::current().with_hooks(std::move(hooks));
  });
}

Source leave_trail(Source source) {
  return change_context({nullptr}, std::move(source), [] {
    ContextHooks hooks = Context::current().hooks();
    hooks.leaves_trail = true;
    return Context::current().with_hooks(std::move(hooks));
  });
}

}  // namespace sluice::detail
