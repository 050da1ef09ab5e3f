#include <sluice/reactive/operators/create.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/pipe.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <vector>

namespace sluice::detail {
namespace {

/// Holds the producer's callbacks, and lets go of them at the end, since they usually hold an emitter.
class EmitterPipe final : public Pipe {
 public:
  EmitterPipe(OverflowStrategy overflow, bool single) noexcept : Pipe(overflow), single_(single) {}

  const Context& context() const noexcept { return context_; }

  EmitResult next(Item item) noexcept {
    const ContextScope scope(context_);
    const EmitResult result = push(item, single_);
    if (result != EmitResult::ok) discard(item);
    return result;
  }

  void add_request_callback(Function<void(Demand)> callback) {
    const ContextScope scope(context_);
    if (!worker_->is_current()) {
      worker_->post([self = Ref<EmitterPipe>::share(this), callback] { self->add_request_callback(callback); });
    } else if (!closed_) {
      request_callbacks_.push_back(callback);
      if (const Demand count = demand()) call_or_fail(callback, count);
    }
  }

  void add_close_callback(Function<void()> callback, bool only_if_cancelled) {
    std::unique_lock lock(callbacks_mutex_);
    if (!closed_) return (only_if_cancelled ? cancel_callbacks_ : dispose_callbacks_).push_back(std::move(callback));
    lock.unlock();
    if (cancelled_ || !only_if_cancelled) call_or_drop_error(callback);
  }

  template <class F, class Argument>
  void call_or_fail(const F& callback, Argument argument) noexcept {
    try {
      callback(std::move(argument));
    } catch (...) {
      const Error error = Error::current();
      if (finish(error) != EmitResult::ok) drop_error(error);
    }
  }

 private:
  void on_request(Demand count) noexcept override {
    // A callback may add another, or end the stream and so empty the list.
    const std::size_t registered = request_callbacks_.size();
    for (std::size_t i = 0; i < registered && !closed_; ++i)
      call_or_fail(Function<void(Demand)>(request_callbacks_[i]), count);
  }

  void on_close(bool cancelled) noexcept override {
    // A Mono's subscriber often cancels on getting the value, when nothing is left to stop.
    const bool interrupted = cancelled && (!single_ || finish() != EmitResult::fail_terminated);
    std::unique_lock lock(callbacks_mutex_);
    closed_ = true;
    cancelled_ = interrupted;
    const auto on_cancel = std::exchange(cancel_callbacks_, {});
    const auto on_dispose = std::exchange(dispose_callbacks_, {});
    lock.unlock();
    const auto released = std::exchange(request_callbacks_, {});
    if (interrupted) {
      for (const auto& callback : on_cancel) call_or_drop_error(callback);
    }
    for (const auto& callback : on_dispose) call_or_drop_error(callback);
  }

  const bool single_;
  const Context context_ = Context::current();
  const std::shared_ptr<Mailbox> worker_ = Worker::current().mailbox();
  /// Touched only on the subscriber's worker.
  std::vector<Function<void(Demand)>> request_callbacks_;

  std::mutex callbacks_mutex_;
  std::vector<Function<void()>> cancel_callbacks_;
  std::vector<Function<void()>> dispose_callbacks_;
  /// Written once, on the subscriber's worker.
  bool closed_ = false;
  bool cancelled_ = false;
};

class PipeEmitter final : public EmitterCore {
 public:
  PipeEmitter(Site site, Ref<EmitterPipe> pipe) noexcept : site_(site), pipe_(std::move(pipe)) {}

  ~PipeEmitter() override {
    if (pipe_->is_open()) {
      pipe_->finish(IllegalStateError(describe(site_) + ": every copy of the emitter was destroyed before the " +
                                      "stream was ended; keep one for as long as there is more to emit"));
    }
  }

  EmitResult next(Item item) noexcept override { return pipe_->next(item); }

  EmitResult end(std::optional<Error> error) noexcept override {
    const EmitResult result = pipe_->finish(error);
    if (error && result != EmitResult::ok) drop_error(*error);
    return result;
  }

  Demand requested() const noexcept override { return pipe_->demand(); }
  bool is_cancelled() const noexcept override { return pipe_->is_cancelled(); }
  const Context& context() const noexcept override { return pipe_->context(); }

  void on_request(Function<void(Demand)> callback) override { pipe_->add_request_callback(std::move(callback)); }
  void on_cancel(Function<void()> callback) override { pipe_->add_close_callback(std::move(callback), true); }
  void on_dispose(Function<void()> callback) override { pipe_->add_close_callback(std::move(callback), false); }

 private:
  const Site site_;
  const Ref<EmitterPipe> pipe_;
};

Source emitter_source(Site site, StartEmitting start, OverflowStrategy overflow, bool single) {
  return make_source(site, [site, start = std::move(start), overflow, single](Receiver& down) {
    const auto pipe = make_ref<EmitterPipe>(overflow, single);
    // Held here too, so that an exception from `start` is reported in place of the loss of its emitter.
    const Ref<EmitterCore> emitter = make_ref<PipeEmitter>(site, pipe);
    pipe->subscribe(down, site);
    pipe->call_or_fail(start, emitter);
  });
}

}  // namespace

Source create_flux(Site site, StartEmitting start, OverflowStrategy overflow) {
  return emitter_source(site, std::move(start), overflow, false);
}

Source create_mono(Site site, StartEmitting start) {
  return emitter_source(site, std::move(start), OverflowStrategy::buffer(1), true);
}

}  // namespace sluice::detail
