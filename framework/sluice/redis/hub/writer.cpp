#include <sluice/redis/hub/writer.hpp>

#include <sluice/redis/errors.hpp>
#include <sluice/web/hub/errors.hpp>

namespace sluice::redis {
namespace {

// Redis serves nobody else during a batch, so one is kept to a few milliseconds.
constexpr std::size_t most_per_batch = 500;
constexpr std::size_t most_bytes_per_batch = std::size_t{1024} * 1024;

void fail_operation(const HubOperation& operation, const Error& error) {
  std::visit([&error](const auto& out) { fail_unless_cancelled(out, error); }, operation.out);
}

}  // namespace

void Writer::submit(HubOperation operation) {
  const std::size_t bytes = operation.topic.size() + operation.name.size() + operation.data.size();
  if (const std::optional<Error> refusal = backlog_.admit(bytes)) return fail_operation(operation, *refusal);
  queue_.push_back({std::move(operation), bytes});
  next_batch_.schedule();
}

void Writer::send_batch() noexcept {
  if (in_flight_ > 0 || queue_.empty()) return;
  Command words;
  for (std::size_t bytes = 0; in_flight_ < std::min(queue_.size(), most_per_batch) && bytes < most_bytes_per_batch;) {
    auto& [operation, size] = queue_[in_flight_++];
    const bool is_record = std::holds_alternative<MonoEmitter<void>>(operation.out);
    words.emplace_back(!is_record ? "head" : operation.completes_topic ? "end" : "event");
    for (std::string* part : {&operation.topic, &operation.name, &operation.data}) words.emplace_back(std::move(*part));
    bytes += size;
  }
  script_.run(
      link_, std::move(words), [this](std::uint64_t /*head*/, const Reply& results) { on_results(results); },
      [this](const Error& error) { on_failure(error); });
}

void Writer::on_results(const Reply& results) {
  for (std::size_t index = 0; in_flight_ > 0; ++index, take_oldest()) {
    const Reply& result = results[index];
    const HubOperation& operation = queue_.front().operation;
    if (const auto* out = std::get_if<MonoEmitter<hubs::Position>>(&operation.out)) {
      follower_.await(position_from(result[0], result[1]), *out);
    } else if (result.as_integer() == 0) {
      fail_operation(operation, TopicCompletedError());
    } else {
      std::get<MonoEmitter<void>>(operation.out).success();
    }
  }
  next_batch_.schedule();
}

void Writer::on_failure(const Error& error) noexcept {
  const auto* lost = error.as<ConnectionError>();
  // If Redis has been out of reach for a whole time-out, those behind would each wait for another.
  const bool is_outage = error.is<TimeoutError>() || (lost != nullptr && !lost->may_have_run);
  while (in_flight_ > 0 || (is_outage && !queue_.empty())) fail_operation(take_oldest(), error);
  next_batch_.schedule();
}

HubOperation Writer::take_oldest() noexcept {
  Queued oldest = std::move(queue_.front());
  queue_.pop_front();
  backlog_.release(oldest.bytes);
  if (in_flight_ > 0) --in_flight_;
  return std::move(oldest.operation);
}

}  // namespace sluice::redis
