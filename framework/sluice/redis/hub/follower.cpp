#include <sluice/redis/hub/follower.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/redis/errors.hpp>

#include <algorithm>

namespace sluice::redis {
namespace {

/// Deleting a stream does not wake its readers, so this is also how long such a loss can go unnoticed.
constexpr std::chrono::milliseconds longest_read(1000);
constexpr int entries_per_read = 2000;
constexpr std::size_t epochs_remembered = 64;

/// Where each value is in an entry's list of names and values.
enum EntryField : std::uint8_t {
  format_field = 1,
  epoch_field = 3,
  time_field = 5,
  kind_field = 7,
  topic_field = 9,
  name_field = 11,
  data_field = 13,
};

std::string stream_id(std::uint64_t sequence) { return std::to_string(sequence) + "-0"; }

}  // namespace

Follower::Follower(const Endpoint& endpoint, HistoryScript& script, std::shared_ptr<hubs::Replica> replica)
    : endpoint_(endpoint), script_(script), replica_(std::move(replica)) {
  locate();
}

void Follower::await(hubs::Position position, MonoEmitter<hubs::Position> out) {
  if (has_passed(position)) {
    out.success(position);
    return;
  }
  waiters_.push_back({position, std::move(out), detail::after(detail::now(), endpoint_.settings.command_timeout)});
  waiter_expiry_.start_at(waiters_.front().deadline);
}

void Follower::locate() noexcept {
  script_.run(
      link_, {"locate", epoch_text(passed_.back().epoch), passed_.back().sequence, generation_},
      [this](std::uint64_t head, const Reply& results) { on_located(head, results[0]); },
      [this](const Error& error) { on_failure(error); });
}

void Follower::on_located(std::uint64_t head, const Reply& answer) {
  located_head_ = head;
  located_at_ = std::chrono::milliseconds(answer[0].as_integer());
  next_epoch_ = epoch_from(answer[1]);
  if (!answer[2].is_nil()) restart(answer[2]);
  is_following_ = true;
  answer_waiters();
  read();
}

void Follower::restart(const Reply& start) {
  const hubs::Position position = position_from(start[1], start[2]);
  std::vector<std::string> completed;
  for (const Reply& topic : start[3].as_array()) completed.push_back(topic.as_string());
  if (!generation_.empty()) {
    const bool fell_behind = generation_ == start[0].as_string();
    logging::warning("resetting a hub's subscribers: " + endpoint_.describe() +
                     (fell_behind ? " has trimmed events that this process had not read" : " has lost events"));
  }
  generation_ = start[0].as_string();
  passed_ = {position};
  replica_->restart(position, completed);
}

void Follower::read() {
  const Command command{"XREAD",
                        "COUNT",
                        entries_per_read,
                        "BLOCK",
                        longest_read.count(),
                        "STREAMS",
                        script_.events_key(),
                        stream_id(passed_.back().sequence)};
  const Duration timeout = endpoint_.settings.command_timeout + longest_read;
  link_.send(encode(command), timeout, [this](Outcome outcome) { on_read(outcome); });
}

void Follower::on_read(const Outcome& outcome) noexcept try {
  if (outcome.error) return on_failure(*outcome.error);
  bool follows = !outcome.reply.is_nil();
  if (follows) {
    for (const Reply& entry : outcome.reply[0][1].as_array()) follows = follows && feed(entry);
  }
  refusal_.reset();
  answer_waiters();
  return follows ? read() : locate();
} catch (const HubFormatError& newer) {
  on_failure(newer);
} catch (const std::exception& malformed) {
  on_failure(Error(std::string(malformed.what())));
}

bool Follower::feed(const Reply& entry) {
  const Reply& fields = entry[1];
  if (fields[format_field].as_string() != "1") throw HubFormatError(fields[format_field].as_string());
  const hubs::Position position{epoch_from(fields[epoch_field]), passed_.back().sequence + 1};
  const bool changes_epoch = position.epoch != passed_.back().epoch;
  if (entry[0].as_string() != stream_id(position.sequence) || (changes_epoch && position.epoch != next_epoch_)) {
    return false;
  }
  const std::chrono::milliseconds stored_at(fields[time_field].as_integer());
  replica_->append(position,
                   {fields[topic_field].as_string(), fields[name_field].as_string(), fields[data_field].as_string(),
                    fields[kind_field].as_string() == "end"},
                   position.sequence <= located_head_ ? located_at_ - stored_at : Duration());
  if (changes_epoch) passed_.emplace_back();
  if (passed_.size() > epochs_remembered) passed_.pop_front();
  passed_.back() = position;
  script_.witness(position);
  return true;
}

void Follower::on_failure(const Error& error) noexcept {
  is_following_ = false;
  // The link reports an outage, and paces its own attempts.
  if (error.is<ConnectionError>() || error.is<TimeoutError>()) return retry_.start({});
  if (!refusal_) logging::error("a hub cannot read from " + endpoint_.describe() + ": " + error.what());
  refusal_ = error;
  retry_.start(longest_read);
  for (const Waiter& waiter : std::exchange(waiters_, {})) fail_unless_cancelled(waiter.out, error);
}

bool Follower::has_passed(hubs::Position position) const noexcept {
  return is_following_ && std::any_of(passed_.begin(), passed_.end(), [position](hubs::Position last) {
           return last.epoch == position.epoch && last.sequence >= position.sequence;
         });
}

void Follower::answer_waiters() noexcept {
  waiters_.remove_if([this, time = detail::now()](const Waiter& waiter) {
    if (has_passed(waiter.position)) {
      waiter.out.success(waiter.position);
      return true;
    }
    if (waiter.deadline > time) return false;
    fail_unless_cancelled(waiter.out, TimeoutError("a hub did not catch up with " + endpoint_.describe() + " in time"));
    return true;
  });
  if (!waiters_.empty()) waiter_expiry_.start_at(waiters_.front().deadline);
}

}  // namespace sluice::redis
