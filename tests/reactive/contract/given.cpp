#include "world.hpp"

#include <sluice/reactive/detail/draining.hpp>

namespace contract {
namespace {

using namespace sluice::detail;

struct Script {
  std::shared_ptr<World> world;
  int first;
  int count;
  bool fails = false;
  bool is_mono = false;
};

/// A source that checks how it is used.
class ScriptedStage final : public Draining<Stage> {
 public:
  ScriptedStage(Receiver& down, const Script& script) : Draining(down), script_(script), world_(*script.world) {
    ++world_.subscriptions;
    ++world_.running_sources;
  }

  ~ScriptedStage() override { world_.require(done(), "a source was freed while it was running"); }

  void begin() noexcept {
    check_context("subscribe");
    wait();
    open();
    drain();
  }

  void request(sluice::Demand count) noexcept override {
    world_.require(count > 0, "a source was asked for fewer than one element");
    world_.require(!done(), "a source got a request after its end");
    check_context("request");
    Draining::request(count);
  }

 private:
  void pump() noexcept override {
    while (!done() && !timer_.running()) {
      if (sent_ < script_.count && demand_ == 0) return;
      const bool may_fail = !script_.is_mono || sent_ == 0;
      if (may_fail && world_.source_fault.strikes()) return end(injected_message);
      if (sent_ == script_.count) return end(script_.fails ? "scripted failure" : nullptr);
      if (!may_produce()) return;
      Value value(script_.first + sent_++);
      if (sent_ < script_.count) wait();
      emit(Item::of(value));
    }
  }

  void wait() noexcept {
    if (world_.timed) timer_.start(std::chrono::milliseconds(10));
  }

  void end(const char* failure) noexcept {
    --world_.running_sources;
    if (failure == nullptr) return complete();
    fail(sluice::Error(failure));
  }

  void on_cancel() noexcept override {
    --world_.running_sources;
    timer_.stop();
    check_context("cancel");
  }

  void check_context(const char* where) {
    if (!world_.is_shared) world_.require_context(where);
  }

  const Script& script_;
  World& world_;
  int sent_ = 0;
  Timer timer_{callback<&ScriptedStage::drain>(this)};
};

Source scripted(Script script) {
  return make_source({"given"},
                     [script = std::move(script)](Receiver& down) { (new ScriptedStage(down, script))->begin(); });
}

}  // namespace

sluice::Flux<Value> Given::flux(int first, int count) const {
  return sluice::Flux<Value>(scripted({world_, first, count}));
}

sluice::Mono<Value> Given::mono(int value) const {
  return sluice::Mono<Value>(scripted({.world = world_, .first = value, .count = 1, .is_mono = true}));
}

sluice::Flux<Value> Given::failing(int count) const {
  return sluice::Flux<Value>(scripted({.world = world_, .first = 1, .count = count, .fails = true}));
}

void Given::call() const {
  if (!world_->is_shared) world_->require_context("a callback");
  if (world_->callback_fault.strikes()) throw std::runtime_error(injected_message);
}

void Given::late_call() const {
  if (world_->callback_fault.chances == world_->callback_fault.at) world_->may_only_log = true;
  call();
}

}  // namespace contract
