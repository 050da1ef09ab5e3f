#include <sluice/reactive/coroutine/element_reader.hpp>

#include <sluice/reactive/coroutine/coroutine_stage.hpp>

namespace sluice::detail {

ElementReader::ElementReader(Source source, Demand batch, Where where) : source_(std::move(source)), batch_(batch) {
  if (batch <= 0) throw std::invalid_argument(describe({"iterate", where}) + ": the batch must be at least 1");
}

bool ElementReader::join(CoroutineStage& stage, List<ElementReader>& readers) noexcept {
  CoroutineStage* owner = stage_.load(std::memory_order_relaxed);
  if (owner != nullptr) return owner == &stage && linked();
  if (!stage_.compare_exchange_strong(owner, &stage)) return false;
  readers.push_back(*this);
  return true;
}

void ElementReader::ask() noexcept {
  if (source_) upstream_.open(std::move(source_), *this);
  if (outstanding_ > 0 || has_answer()) return;
  outstanding_ = batch_;
  upstream_.request(batch_);
}

void ElementReader::answer(HeldItem& value, std::optional<Error>& error) noexcept {
  if (!queue_.empty()) return queue_.pop_into(value);
  error = std::exchange(error_, std::nullopt);
}

void ElementReader::close() noexcept {
  unlink();
  upstream_.close();
  queue_.discard();
  if (const auto error = std::exchange(error_, std::nullopt)) drop_error(*error);
}

void ElementReader::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  if (stage().done()) upstream_.cancel();
}

void ElementReader::on_next(Item item) noexcept {
  use_one(outstanding_);
  queue_.push(item);
  stage().wake();
}

void ElementReader::on_error(Error error) noexcept {
  error_ = std::move(error);
  stage().wake();
}

void ElementReader::on_complete() noexcept { stage().wake(); }

}  // namespace sluice::detail
