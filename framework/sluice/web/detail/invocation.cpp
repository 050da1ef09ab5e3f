#include <sluice/web/detail/invocation.hpp>

#include <sluice/reactive/detail/switching.hpp>

namespace sluice::detail {
namespace {

/// Starts on a source that is empty, so that its completion begins the first parameter.
class InvocationStage final : public Switching {
 public:
  InvocationStage(Receiver& down, std::unique_ptr<Invocation> invocation) noexcept
      : Switching(down), invocation_(std::move(invocation)) {}

  void start() noexcept { upstream_.subscribe(empty_source(), *this); }

  void on_next(Item item) noexcept override {
    if (!invocation_) return Switching::on_next(item);
    const AwaitedParameter& parameter = *std::exchange(awaited_, nullptr);
    attempt([&] { parameter.keep(parameter.slot, item); });
  }

  void on_error(Error error) noexcept override {
    if (!invocation_) return Switching::on_error(std::move(error));
    awaited_ = nullptr;
    invocation_->refusal.add(error);
    advance();
  }

  void on_complete() noexcept override {
    if (!invocation_) return Switching::on_complete();
    if (awaited_ != nullptr) return on_error(nothing_found());
    advance();
  }

 private:
  void advance() noexcept {
    const Refusal& refusal = invocation_->refusal;
    for (AwaitedParameter& parameter : invocation_->parameters) {
      if (!parameter.source || refusal.is_final()) continue;
      awaited_ = &parameter;
      return switch_to(std::move(parameter.source));
    }
    if (refusal) return fail(refusal.error());
    switch_to(std::exchange(invocation_, nullptr)->call().source());
  }

  /// Null once the handler has been called.
  std::unique_ptr<Invocation> invocation_;
  AwaitedParameter* awaited_ = nullptr;
};

}  // namespace

void subscribe_invocation(std::unique_ptr<Invocation> invocation, Receiver& down) noexcept {
  (new InvocationStage(down, std::move(invocation)))->start();
}

}  // namespace sluice::detail
