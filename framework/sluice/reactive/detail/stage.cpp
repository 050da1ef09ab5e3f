#include <sluice/reactive/detail/stage.hpp>

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/operators/hop.hpp>

#include <string_view>

namespace sluice::detail {
namespace {

class EndedStage final : public Stage {
 public:
  using Stage::complete;
  using Stage::fail;
  using Stage::Stage;

  void request(Demand /*count*/) noexcept override {}
};

}  // namespace

constinit ClosedReceiver closed_receiver;

std::string describe(const Site& site) {
  const std::string_view path = site.where.file_name();
  if (path.empty()) return site.name;
  return std::string(site.name) + " (" + std::string(path.substr(path.rfind('/') + 1)) + ":" +
         std::to_string(site.where.line()) + ")";
}

void ClosedReceiver::on_subscribe(StagePtr upstream) noexcept {
  Upstream unwanted;
  unwanted.adopt(std::move(upstream));
  unwanted.retire();
}

void ClosedReceiver::on_next(Item item) noexcept { discard(item); }

void ClosedReceiver::on_error(Error error) noexcept { drop_error(error); }

void subscribe_empty(Receiver& down) noexcept {
  auto* stage = new EndedStage(down);
  stage->open();
  stage->complete();
}

void subscribe_failed(Receiver& down, Error error) noexcept {
  auto* stage = new EndedStage(down);
  stage->open();
  if (!stage->done()) stage->fail(std::move(error));
}

void Upstream::retire() noexcept {
  StagePtr stage = std::move(stage_);
  if (recipe_) Worker::current().retire(std::move(recipe_));
  if (!stage) return;
  stage->cancel();
  Worker::current().retire(stage.release());
}

void Upstream::release_recipe() noexcept {
  stage_.reset();
  // An operator that has moved on to another source has retired a stage, which may still point into this recipe.
  Worker* worker = this_thread.worker;
  if (worker != nullptr && worker->has_retired_stages()) worker->retire(std::move(recipe_));
}

void Upstream::subscribe_placed(Receiver& receiver) noexcept { subscribe_where_placed(recipe_, receiver); }

void Operator::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  open();
}

void Operator::on_error(Error error) noexcept { fail(std::move(error)); }

void Operator::on_complete() noexcept { complete(); }

void Operator::request(Demand count) noexcept { upstream_.request(count); }

void Operator::on_cancel() noexcept { upstream_.cancel(); }

void Operator::cancel_and_fail(Error error) noexcept {
  upstream_.cancel();
  fail(std::move(error));
}

void Operator::cancel_and_complete() noexcept {
  upstream_.cancel();
  complete();
}

void Operator::fail_with_current_exception() noexcept { cancel_and_fail(Error::current()); }

}  // namespace sluice::detail
