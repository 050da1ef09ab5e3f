#include <sluice/redis/detail/link.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/redis/errors.hpp>

#include <algorithm>
#include <random>

namespace sluice::redis {
namespace {

constexpr Duration first_pause = std::chrono::milliseconds(20);
constexpr Duration longest_pause = std::chrono::seconds(2);
/// Finding what has expired goes through every request, so it is not done more often than this.
constexpr Duration expiry_step = std::chrono::milliseconds(10);

}  // namespace

void Link::send(Encoded request, Duration timeout, OnOutcome done) {
  if (std::optional<Error> refusal = backlog_.admit(request.bytes->size())) return done({.error = std::move(refusal)});
  const Instant deadline = detail::after(detail::now(), timeout);
  if (deadline < expiry_.deadline()) expiry_.start_at(deadline);
  unsent_.push_back({std::move(request), deadline, std::move(done)});
  advance();
}

void Link::advance() noexcept {
  if (connection_.is_closed() && !unsent_.empty() && !retry_.running()) return connection_.open();
  for (; connection_.is_ready() && !unsent_.empty(); unsent_.pop_front()) {
    connection_.write(*sent_.emplace_back(std::move(unsent_.front())).encoded.bytes);
  }
}

void Link::on_ready() noexcept {
  was_ready_ = true;
  if (!std::exchange(failure_, {}).empty()) logging::info("connected to " + endpoint_.describe());
  advance();
}

void Link::on_reply(Reply reply) noexcept {
  pause_ = {};
  if (listener_ != nullptr && listener_->take_push(reply)) return;
  if (sent_.empty()) return connection_.close({"it sent a reply that nothing asked for"});
  Request& oldest = sent_.front();
  if (reply.kind() == Reply::Kind::error && !oldest.error) oldest.error = CommandError(reply.error());
  if (--oldest.encoded.commands > 0) return;
  const Request answered = std::move(oldest);
  sent_.pop_front();
  // After a failover this server is a replica, and its name may by now lead to the new primary.
  if (answered.error && answered.error->as<CommandError>()->code() == "READONLY") {
    connection_.close({"it is a read-only replica"});
  }
  finish(answered, {std::move(reply), answered.error});
}

void Link::on_closed(const Breakdown& breakdown) noexcept {
  back_off();
  if (std::exchange(was_ready_, false)) {
    const Error error = ConnectionError("lost " + endpoint_.describe() + ": " + breakdown.reason, true);
    if (!sent_.empty()) logging::warning(error.what());
    if (listener_ != nullptr) listener_->on_lost(error);
    return fail(std::exchange(sent_, {}), error);
  }
  if (std::exchange(failure_, breakdown.reason) != breakdown.reason) logging::warning(unreachable());
  if (breakdown.kind == Breakdown::Kind::bad_credentials) {
    fail(std::exchange(unsent_, {}), AuthenticationError(unreachable()));
  } else if (breakdown.kind == Breakdown::Kind::bad_database) {
    fail(std::exchange(unsent_, {}), ConnectionError(unreachable()));
  }
}

void Link::back_off() noexcept {
  pause_ = std::clamp(2 * pause_, first_pause, longest_pause);
  // Replicas that lost Redis together should not all come back together.
  std::minstd_rand random(static_cast<std::minstd_rand::result_type>(detail::now().time_since_epoch().count()));
  retry_.start(Duration(std::uniform_int_distribution(pause_.count() / 2, pause_.count())(random)));
}

void Link::expire() noexcept {
  const Instant time = detail::now();
  const auto take_expired = [time](std::deque<Request>& requests) {
    std::deque<Request> expired;
    for (Request& request : std::exchange(requests, {})) {
      (request.deadline > time ? requests : expired).push_back(std::move(request));
    }
    return expired;
  };
  const std::deque<Request> never_sent = take_expired(unsent_);
  const std::deque<Request> unanswered = take_expired(sent_);
  // Whatever follows an unanswered command is stuck behind it, and the server may be gone without a word.
  if (!unanswered.empty()) connection_.close({"a command timed out"});
  fail(unanswered, TimeoutError(endpoint_.describe() + " did not answer in time"));
  fail(never_sent, ConnectionError(unreachable()));

  Instant earliest = Instant::max();
  for (const auto* requests : {&unsent_, &sent_}) {
    for (const Request& request : *requests) earliest = std::min(earliest, request.deadline);
  }
  if (earliest != Instant::max()) expiry_.start_at(std::max(earliest, time + expiry_step));
}

void Link::finish(const Request& request, Outcome outcome) noexcept {
  backlog_.release(request.encoded.bytes->size());
  request.done(std::move(outcome));
}

void Link::fail(const std::deque<Request>& requests, const Error& error) noexcept {
  for (const Request& request : requests) finish(request, {.error = error});
}

std::string Link::unreachable() const {
  return "cannot connect to " + endpoint_.describe() + ": " + (failure_.empty() ? "it has not answered yet" : failure_);
}

}  // namespace sluice::redis
