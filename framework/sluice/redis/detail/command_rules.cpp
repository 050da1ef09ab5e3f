#include <sluice/redis/detail/command_rules.hpp>

#include <sluice/http/text.hpp>

#include <stdexcept>

namespace sluice::redis {
namespace {

bool is_any_of(const Command& command, std::size_t index, std::string_view words) {
  while (index < command.size() && !words.empty()) {
    if (http::equals_ignoring_case(http::take_until(words, ' '), command[index].bytes)) return true;
  }
  return false;
}

const char* advice_against(const Command& command) {
  if (is_any_of(command, 0, "MULTI EXEC DISCARD WATCH UNWATCH")) return "use transaction(), or a script";
  if (is_any_of(command, 0, "SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE")) {
    return "use subscribe() or psubscribe()";
  }
  if (is_any_of(command, 0, "AUTH SELECT HELLO RESET")) return "put the user, password and database in the URL";
  if (is_any_of(command, 0, "MONITOR SYNC PSYNC REPLCONF QUIT") ||
      (is_any_of(command, 0, "CLIENT") && is_any_of(command, 1, "REPLY")) ||
      (is_any_of(command, 0, "SCRIPT") && is_any_of(command, 1, "DEBUG"))) {
    return "use redis-cli for it";
  }
  return nullptr;
}

}  // namespace

void check_shareable(const Command& command) {
  if (command.empty()) throw std::invalid_argument("a Redis command needs at least its name");
  if (const char* advice = advice_against(command)) {
    throw std::invalid_argument(command[0].bytes + " would change a Redis connection that others share; " + advice);
  }
}

bool may_block(const Command& command) {
  if (!is_any_of(command, 0, "XREAD XREADGROUP")) {
    return is_any_of(command, 0, "BLPOP BRPOP BRPOPLPUSH BLMOVE BLMPOP BZPOPMIN BZPOPMAX BZMPOP");
  }
  for (std::size_t index = 1; index < command.size() && !is_any_of(command, index, "STREAMS"); ++index) {
    if (is_any_of(command, index, "BLOCK")) return true;
  }
  return false;
}

}  // namespace sluice::redis
