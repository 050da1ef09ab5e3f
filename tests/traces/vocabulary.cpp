#include "vocabulary.hpp"

#include <sluice/reactive/detail/draining.hpp>

#include <sstream>

namespace traces {
namespace {

struct Event {
  int time = 0;
  std::string what;
};

class TimedStage final : public detail::Draining<detail::Stage> {
 public:
  TimedStage(detail::Receiver& down, const std::vector<Event>& events) : Draining(down), events_(events) {}

  void begin() {
    open();
    drain();
  }

 private:
  void pump() noexcept override {
    for (; next_ < events_.size() && !done(); ++next_) {
      const Event& event = events_[next_];
      if (detail::now() < start_ + ms(event.time)) return timer_.start_at(start_ + ms(event.time));
      if (event.what == "complete") return complete();
      if (event.what == "error") return fail(err("boom"));
      if (!claim()) return;
      int value = std::stoi(event.what);
      emit(detail::Item::of(value));
    }
  }

  void on_cancel() noexcept override { timer_.stop(); }

  const std::vector<Event>& events_;
  const Instant start_ = detail::now();
  std::size_t next_ = 0;
  detail::Timer timer_{detail::callback<&TimedStage::drain>(this)};
};

class SpyStage final : public detail::Operator {
 public:
  SpyStage(detail::Receiver& down, const std::string& label, bool is_mono, bool logs_requests)
      : Operator(down), label_(label), is_mono_(is_mono), logs_requests_(logs_requests) {
    log(label_, " subscribe");
  }

  void request(Demand count) noexcept override {
    if (logs_requests_) log(label_, " request ", count == unbounded ? "unbounded" : show(count));
    upstream_.request(count);
  }

  void on_next(detail::Item item) noexcept override {
    finished_ = is_mono_;
    emit(item);
  }

 private:
  void on_cancel() noexcept override {
    if (!finished_) log(label_, " cancel");
    upstream_.cancel();
  }

  const std::string& label_;
  const bool is_mono_;
  const bool logs_requests_;
  bool finished_ = false;
};

}  // namespace

Error err(const std::string& message) { return Error(message); }

int fail(const std::string& message) { throw std::runtime_error(message); }

std::string name(const Error& error) {
  if (error.is<TimeoutError>()) return "<timeout>";
  if (error.is<OverflowError>()) return "<overflow>";
  if (error.is<NoSuchElementError>()) return "<no-such-element>";
  if (error.is<RetryExhaustedError>()) return "<retry-exhausted>";
  if (error.is<TooManyElementsError>()) return "<too-many-elements>";
  if (error.is<std::out_of_range>()) return "<index-out-of-bounds>";
  if (error.is<std::invalid_argument>()) return "<illegal-argument>";
  if (error.is<IllegalStateError>()) return "<illegal-state>";
  return error.what();
}

std::string name(SignalType type) {
  if (type == SignalType::on_complete) return "onComplete";
  if (type == SignalType::on_error) return "onError";
  return type == SignalType::cancel ? "cancel" : "onNext";
}

void at(int time, detail::Function<void()> action) {
  mono::delay(Instant(ms(time)) - detail::now()).subscribe([action](std::int64_t) { action(); });
}

Mono<std::string> context_value(const std::string& key) {
  return mono::defer_contextual([key](const Context& context) { return mono::just(context.get<std::string>(key)); });
}

Mono<int> fail_later(int time, const std::string& message) {
  return mono::delay(ms(time)).then(mono::error<int>(err(message)));
}

Flux<int> timed(const std::string& events) {
  std::vector<Event> parsed;
  std::istringstream in(events);
  for (Event event; (in >> event.time).ignore() >> event.what;) parsed.push_back(event);
  return Flux<int>(
      detail::make_source({"timed"}, [parsed](detail::Receiver& down) { (new TimedStage(down, parsed))->begin(); }));
}

detail::Source spy_on(std::string label, detail::Source source, bool is_mono, bool logs_requests) {
  return detail::make_operator<SpyStage>({"spy"}, std::move(source), std::move(label), is_mono, logs_requests);
}

}  // namespace traces
