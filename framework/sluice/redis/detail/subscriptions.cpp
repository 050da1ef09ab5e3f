#include <sluice/redis/detail/subscriptions.hpp>

#include <algorithm>

namespace sluice::redis {

// Redis takes a second SUBSCRIBE to a channel as it does the first, so each reader sends its own and gets an answer.
void Subscriptions::add(const std::shared_ptr<ChannelReader>& reader) {
  readers_[reader->target].insert(reader);
  if (!next_check_.running()) next_check_.start(endpoint_.settings.command_timeout);
  const auto& [is_pattern, name] = reader->target;
  link_.send({is_pattern ? "PSUBSCRIBE" : "SUBSCRIBE", name}, [reader](Outcome outcome) {
    if (outcome.error) return fail_unless_cancelled(reader->out, *outcome.error);
    reader->is_confirmed = true;
    if (reader->wants_confirmation) reader->out.next(std::nullopt);
  });
}

void Subscriptions::remove(const std::shared_ptr<ChannelReader>& reader) {
  const auto found = readers_.find(reader->target);
  found->second.erase(reader);
  if (!found->second.empty()) return;
  readers_.erase(found);
  const auto& [is_pattern, name] = reader->target;
  link_.send({is_pattern ? "PUNSUBSCRIBE" : "UNSUBSCRIBE", name}, [](Outcome /*ignored*/) {});
}

// A push is [message, channel, data] or [pmessage, pattern, channel, data].
bool Subscriptions::take_push(const Reply& reply) noexcept {
  if (reply.kind() != Reply::Kind::array) return false;
  const std::vector<Reply>& parts = reply.as_array();
  const auto is_string = [](const Reply& part) { return part.kind() == Reply::Kind::string; };
  if (parts.size() < 3 || !std::all_of(parts.begin(), parts.end(), is_string)) return false;
  const auto found = readers_.find({parts[0].as_string() == "pmessage", parts[1].as_string()});
  if (found == readers_.end()) return true;
  for (const auto& reader : found->second) {
    if (!reader->is_confirmed) continue;
    const Message<> message{parts[parts.size() - 2].as_string(), parts.back().as_string()};
    reader->is_confirmed = reader->out.next(message) == EmitResult::ok;
  }
  return true;
}

void Subscriptions::on_lost(const Error& error) noexcept {
  for (const auto& [target, readers] : readers_) {
    for (const auto& reader : readers) {
      if (std::exchange(reader->is_confirmed, false)) fail_unless_cancelled(reader->out, error);
    }
  }
}

// A quiet channel and a dead server look the same until something is asked.
void Subscriptions::check_connection() noexcept {
  if (readers_.empty()) return;
  next_check_.start(endpoint_.settings.command_timeout);
  link_.send({"PING"}, [](Outcome /*ignored*/) {});
}

}  // namespace sluice::redis
