#include <sluice/redis/detail/protocol.hpp>

#include <hiredis/hiredis.h>

#include <stdexcept>

namespace sluice::redis {
namespace {

constexpr std::size_t largest_command = std::size_t{1} << 30;
constexpr std::size_t largest_idle_buffer = std::size_t{1} << 20;

Reply to_reply(const redisReply& read) {
  switch (read.type) {
    case REDIS_REPLY_INTEGER: return Reply(read.integer);
    case REDIS_REPLY_STRING:
    case REDIS_REPLY_STATUS: return Reply(std::string(read.str, read.len));
    case REDIS_REPLY_ERROR: return Reply(std::string(read.str, read.len), Reply::Kind::error);
    case REDIS_REPLY_ARRAY: {
      std::vector<Reply> elements;
      elements.reserve(read.elements);
      for (const redisReply* element : std::span(read.element, read.elements)) elements.push_back(to_reply(*element));
      return Reply(std::move(elements));
    }
    default: return {};
  }
}

void append_command(const Command& command, std::string& out) {
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  words.reserve(command.size());
  sizes.reserve(command.size());
  std::size_t total = 0;
  for (const Argument& argument : command) {
    constexpr std::size_t framing = 16;
    words.push_back(argument.bytes.data());
    total += sizes.emplace_back(argument.bytes.size()) + framing;
  }
  if (total > largest_command) throw std::invalid_argument("a Redis command can be at most 1 GiB");
  char* formatted = nullptr;
  const auto size = redisFormatCommandArgv(&formatted, static_cast<int>(words.size()), words.data(), sizes.data());
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(char*)> owned(formatted, redisFreeCommand);
  out.append(formatted, static_cast<std::size_t>(size));
}

}  // namespace

Encoded encode(std::span<const Command> commands) {
  auto bytes = std::make_shared<std::string>();
  for (const Command& command : commands) append_command(command, *bytes);
  return {std::move(bytes), commands.size()};
}

ReplyReader::ReplyReader() : reader_(redisReaderCreate(), redisReaderFree) {
  if (!reader_) throw std::bad_alloc();
}

void ReplyReader::feed(std::string_view bytes) noexcept {
  fed_ += bytes.size();
  redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
}

std::optional<Reply> ReplyReader::next() {
  void* read = nullptr;
  if (redisReaderGetReply(reader_.get(), &read) != REDIS_OK || read == nullptr) return std::nullopt;
  const std::unique_ptr<void, void (*)(void*)> owned(read, freeReplyObject);
  // hiredis keeps the buffer of a large reply until more bytes come, which on a quiet connection may be never.
  if (fed_ > largest_idle_buffer && reader_->pos == reader_->len) *this = ReplyReader();
  return to_reply(*static_cast<const redisReply*>(read));
}

const char* ReplyReader::failure() const noexcept {
  if (reader_->err == 0) return nullptr;
  if (reader_->err == REDIS_ERR_OOM) return "its reply does not fit in memory";
  return std::string_view(reader_->errstr).contains("depth")
             ? "its reply nests arrays more deeply than this version of hiredis can read"
             : "it does not speak the Redis protocol";
}

}  // namespace sluice::redis
