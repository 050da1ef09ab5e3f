#include "options.hpp"

#include <charconv>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr const char* usage = R"(
usage: bench-load --pattern PATTERN --port N --server-pid N --connections N --depth N --milliseconds N
                  --request FILE --media-type TYPE --expect FILE --publish TARGET
Sends the request to 127.0.0.1, checks every answer, and prints what it measured as JSON.
  exchanges    each connection sends DEPTH requests at once, and again when all are answered
  connections  exchanges, with each connection closed and made anew once it is answered
  ticks        each connection sends one request, and then expects an event a second
  broadcast    each connection sends one request, and expects the events of a POST to TARGET + DEPTH every 100 ms
  flooded      broadcast, after 125,000 events were published to nobody
  stalled      flooded, with one more subscriber, which is there from the start and never reads)";

class Flags {
 public:
  explicit Flags(std::span<char*> arguments) {
    for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) values_[arguments[i]] = arguments[i + 1];
  }

  std::string text(const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) throw std::runtime_error(name + " is missing" + usage);
    return found->second;
  }

  int number(const std::string& name, int most) const {
    const std::string digits = text(name);
    const char* const end = digits.data() + digits.size();
    int value = 0;
    if (std::from_chars(digits.data(), end, value).ptr != end || value < 1 || value > most) {
      throw std::runtime_error(name + " must be a number from 1 to " + std::to_string(most));
    }
    return value;
  }

  std::string file(const std::string& name) const {
    const std::ifstream input(text(name), std::ios::binary);
    if (!input) throw std::runtime_error("cannot read " + text(name));
    return (std::ostringstream() << input.rdbuf()).str();
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace

Options parse_options(std::span<char*> arguments) {
  const Flags flags(arguments);
  return {.pattern = flags.text("--pattern"),
          .port = flags.number("--port", 65'535),
          .server_pid = flags.number("--server-pid", 1 << 22),
          .connections = flags.number("--connections", 50'000),
          .depth = flags.number("--depth", 1'000),
          .duration = std::chrono::milliseconds(flags.number("--milliseconds", 600'000)),
          .request = flags.file("--request"),
          .media_type = flags.text("--media-type"),
          .expected = flags.file("--expect"),
          .publish = flags.text("--publish")};
}

}  // namespace bench
