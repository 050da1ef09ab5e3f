#include "player.hpp"

#include <sluice/test/virtual_time.hpp>

#include "vocabulary.hpp"

namespace traces {
namespace {

Outcome* running = nullptr;

std::string stamped(const std::string& text) {
  return std::to_string(detail::now().time_since_epoch() / 1ms) + " " + text;
}

/// Removes and returns what comes before the first `separator`, or everything if there is none.
std::string take_until(std::string& text, const std::string& separator) {
  const std::size_t end = text.find(separator);
  std::string head = text.substr(0, end);
  text.erase(0, end == std::string::npos ? end : end + separator.size());
  return head;
}

bool take_prefix(std::string& text, const std::string& prefix) {
  if (!text.starts_with(prefix)) return false;
  text.erase(0, prefix.size());
  return true;
}

struct Script {
  explicit Script(std::string text) {
    int time = 0;
    while (!text.empty()) {
      std::string step = take_until(text, "; ");
      if (take_prefix(step, "at ")) time = std::stoi(take_until(step, " "));
      if (step == "echo") {
        echo = true;
      } else if (take_prefix(step, "in each onNext ")) {
        in_each_next = step;
      } else if (take_prefix(step, "in onNext#")) {
        const int position = std::stoi(take_until(step, " "));
        in_next[position] = step;
      } else if (step != "strict") {
        steps[time].push_back(step);
      }
    }
  }

  std::map<int, Lines> steps;
  std::map<int, std::string> in_next;
  std::string in_each_next;
  bool echo = false;
};

/// One of a script's subscribers.
struct Actor {
  void act(std::string action) const {
    if (action == "cancel") return subscription->cancel();
    if (action.empty() || action == "no request" || action == "subscribe()") return;
    if (!take_prefix(action, "request(") && !take_prefix(action, "subscribe(")) {
      throw std::invalid_argument("unknown step: " + action);
    }
    subscription->request(action == "unbounded)" ? unbounded : std::stoll(action));
  }

  std::shared_ptr<Subscription> subscription;
};

class Recorder final : public detail::Consumer {
 public:
  Recorder(Actor& actor, std::string label, std::string first_step, const Script& script, const Pipeline& pipeline)
      : actor_(actor),
        label_(std::move(label)),
        first_step_(std::move(first_step)),
        script_(script),
        pipeline_(pipeline) {}

  void on_subscribe(std::shared_ptr<Subscription> subscription) override {
    actor_.subscription = std::move(subscription);
    actor_.act(first_step_);
  }

  void on_next(detail::Item item) override {
    record("next " + pipeline_.show_item(item));
    actor_.act(script_.in_each_next);
    if (script_.in_next.contains(++seen_)) actor_.act(script_.in_next.at(seen_));
  }

  void on_error(Error error) override { record("error " + name(error)); }
  void on_complete() override { record("complete"); }

 private:
  void record(const std::string& signal) const {
    running->signals.push_back(stamped(label_ + signal));
    if (script_.echo) note("> " + label_ + signal);
  }

  Actor& actor_;
  const std::string label_;
  const std::string first_step_;
  const Script& script_;
  const Pipeline& pipeline_;
  int seen_ = 0;
};

void record_dropped(logging::Level /*level*/, std::string_view line) {
  std::string text(line);
  take_prefix(text, "unhandled error: ");
  running->dropped.push_back(stamped("error " + text));
}

}  // namespace

void note(const std::string& text) { running->probe.push_back(stamped(text)); }

Outcome play(Pipeline (*build)(), const std::string& script_text) {
  const Script script(script_text);
  Outcome outcome;
  running = &outcome;
  const logging::Sink usual_sink = logging::set_sink(&record_dropped);
  Outcome before_shutdown;
  {
    std::map<std::string, Actor> actors;
    test::VirtualTime clock;
    const Pipeline pipeline = build();
    const auto run = [&](const Lines& steps) {
      for (std::string step : steps) {
        const std::string label = step[1] == '.' ? take_until(step, ".") + " " : "";
        Actor& actor = actors[label];
        if (actor.subscription) {
          actor.act(step);
        } else {
          detail::subscribe(pipeline.source, std::make_unique<Recorder>(actor, label, step, script, pipeline));
        }
      }
    };
    for (const auto& [time, steps] : script.steps) {
      if (time > 0) clock.advance_to(ms(time));
      run(steps);
    }
    clock.advance_to(10s);
    before_shutdown = outcome;
  }
  logging::set_sink(usual_sink);
  running = nullptr;
  return before_shutdown;
}

}  // namespace traces
