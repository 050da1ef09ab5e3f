#pragma once

#include <sluice/redis/command.hpp>
#include <sluice/redis/reply.hpp>

#include <memory>
#include <optional>
#include <span>

struct redisReader;

// RESP2, by hiredis. Only its codec is used: its own connections look names up on the calling thread.
namespace sluice::redis {

/// Commands as they are sent, which any number of requests may share.
struct Encoded {
  std::shared_ptr<const std::string> bytes;
  std::size_t commands = 0;
};

/// Throws std::invalid_argument for a command of more than 1 GiB, which is the most that Redis reads.
Encoded encode(std::span<const Command> commands);
inline Encoded encode(const Command& command) { return encode(std::span(&command, 1)); }

/// Makes replies of one connection's bytes, however they are split.
class ReplyReader {
 public:
  ReplyReader();

  void feed(std::string_view bytes) noexcept;
  /// Nothing if more bytes are needed, or it has failed.
  std::optional<Reply> next();
  /// Null unless the bytes were not RESP, or were more than hiredis can read.
  const char* failure() const noexcept;

 private:
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
  std::size_t fed_ = 0;
};

}  // namespace sluice::redis
