#include <sluice/redis/hub/history_script.hpp>

#include <sluice/redis/detail/number.hpp>
#include <sluice/redis/errors.hpp>

#include <array>

namespace sluice::redis {
namespace {

/// Lua's numbers are doubles, and Redis refuses one with an exponent where it wants an integer.
std::size_t lua_bound(std::size_t bound) { return std::min(bound, std::size_t{1} << 46); }

bool has_code(const Outcome& outcome, std::string_view code) {
  const CommandError* refusal = outcome.error ? outcome.error->as<CommandError>() : nullptr;
  return refusal != nullptr && refusal->code() == code;
}

}  // namespace

std::string epoch_text(std::uint64_t epoch) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), epoch, 16).ptr};
}

std::uint64_t epoch_from(const Reply& text) {
  if (const auto epoch = to_number<std::uint64_t>(text.as_string(), 16)) return *epoch;
  throw ReplyTypeError("a hub's history in Redis has an epoch that is not a number");
}

hubs::Position position_from(const Reply& epoch, const Reply& sequence) {
  return {epoch_from(epoch), static_cast<std::uint64_t>(sequence.as_integer())};
}

struct HistoryScript::Run {
  Link& link;
  Command command;
  OnResults on_results;
  OnFailure on_failure;
  bool has_loaded = false;
};

HistoryScript::HistoryScript(const HubSettings& settings)
    : bounds_{lua_bound(settings.max_events), lua_bound(settings.max_bytes),
              std::chrono::duration_cast<std::chrono::milliseconds>(settings.max_age).count(),
              lua_bound(settings.max_completed_topics)} {
  for (const char* part : {"state", "events", "batches", "completed"}) {
    keys_.emplace_back("sluice:{" + settings.name + "}:" + part);
  }
}

void HistoryScript::run(Link& link, Command operations, OnResults on_results, OnFailure on_failure) {
  Command leading{"EVALSHA", "", keys_.size()};
  leading.insert(leading.end(), keys_.begin(), keys_.end());
  leading.insert(leading.end(), {epoch_text(hubs::new_epoch()), furthest_ ? epoch_text(furthest_->epoch) : "",
                                 furthest_ ? furthest_->sequence : 0});
  leading.insert(leading.end(), bounds_.begin(), bounds_.end());
  operations.insert(operations.begin(), leading.begin(), leading.end());
  const auto run =
      std::make_shared<Run>(Run{link, std::move(operations), std::move(on_results), std::move(on_failure)});
  if (digest_.empty()) return load(run);
  evaluate(run);
}

void HistoryScript::witness(hubs::Position position) noexcept {
  if (!furthest_ || position.sequence > furthest_->sequence) furthest_ = position;
}

void HistoryScript::load(const std::shared_ptr<Run>& run) {
  run->has_loaded = true;
  run->link.send({"SCRIPT", "LOAD", history_lua}, [this, run](Outcome outcome) {
    if (outcome.error || outcome.reply.kind() != Reply::Kind::string) return conclude(*run, outcome);
    digest_ = outcome.reply.as_string();
    evaluate(run);
  });
}

void HistoryScript::evaluate(const std::shared_ptr<Run>& run) try {
  run->command[1] = digest_;
  run->link.send(run->command, [this, run](Outcome outcome) {
    // Redis forgets its scripts when it restarts. Nothing has run, so asking again repeats nothing.
    if (has_code(outcome, "NOSCRIPT") && !run->has_loaded) return load(run);
    conclude(*run, outcome);
  });
} catch (const std::invalid_argument& too_large) {
  run->on_failure(too_large);
}

void HistoryScript::conclude(const Run& run, const Outcome& outcome) {
  std::optional<Error> error = outcome.error;
  if (has_code(outcome, "HUBFORMAT")) error = HubFormatError(outcome.reply.error().substr(sizeof "HUBFORMAT"));
  if (error) return run.on_failure(*error);
  try {
    const hubs::Position head = position_from(outcome.reply[0], outcome.reply[1]);
    // Redis has weighed what it was told, so a position that it has lost need not be reported again.
    if (furthest_ && furthest_->epoch != head.epoch) furthest_.reset();
    witness(head);
    return run.on_results(head.sequence, outcome.reply[2]);
  } catch (const std::exception& malformed) {
    error = Error(std::string(malformed.what()));
  }
  run.on_failure(*error);
}

}  // namespace sluice::redis
