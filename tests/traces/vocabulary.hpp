#pragma once

#include <sluice/reactive.hpp>

#include <memory>
#include <string>

#include "player.hpp"

// The words that the recorded pipelines are written in. data/README.md defines them.
namespace traces {

using namespace sluice;
using namespace std::chrono_literals;

inline Duration ms(std::int64_t count) { return std::chrono::milliseconds(count); }

Error err(const std::string& message);
/// Throws `err(message)`. Its type lets it stand in a conditional expression.
int fail(const std::string& message);
/// The error as the recordings print it.
std::string name(const Error& error);
std::string name(SignalType type);

/// Adds the parts, joined, to the probe.
template <class... Parts>
void log(const Parts&... parts) {
  note((show(parts) + ...));
}

/// A callback that logs `text` and then its arguments.
inline auto logs(const char* text) {
  return [text](const auto&... arguments) { log(text, arguments...); };
}

/// Runs `action` at this virtual time.
void at(int time, detail::Function<void()> action);

/// Gives 1, 2, 3... Copies share the count.
struct Counter {
  int operator()() const { return ++*count; }
  std::shared_ptr<int> count = std::make_shared<int>(0);
};

template <class T>
auto later(int time, T value) {
  return mono::delay(ms(time)).map([value](std::int64_t) { return value; });
}

/// The string under `key` in the subscriber's Context.
Mono<std::string> context_value(const std::string& key);

Mono<int> fail_later(int time, const std::string& message);
Flux<int> timed(const std::string& events);

detail::Source spy_on(std::string label, detail::Source source, bool is_mono, bool logs_requests);

template <class P>
P spy(const std::string& label, const P& pipeline) {
  return P(spy_on(label, pipeline.source(), detail::IsMono<P>, false));
}

template <class P>
P spy_requests(const std::string& label, const P& pipeline) {
  return P(spy_on(label, pipeline.source(), detail::IsMono<P>, true));
}

}  // namespace traces
