#include <sluice/test/detail/verification.hpp>

#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/printing.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/test/assertion_error.hpp>
#include <sluice/test/detail/driver.hpp>

#include <algorithm>
#include <deque>

namespace sluice::test::detail {
namespace {

using Kind = Step::Kind;

/// An element, an error, or with neither, completion.
struct Signal {
  HeldItem element;
  std::optional<Error> error;
  Instant time = now();
};

std::string show_error(const Error& error) {
  const auto* exception = error.as<std::exception>();
  if (exception == nullptr) return error.what();
  return type_name(typeid(*exception)) + ": " + error.what();
}

/// Steps that take a signal, request or cancel run as soon as they can, even inside `on_next`, so a script can
/// cancel a source that never yields. Those that pause or call the test's code run between turns.
class Verification final : Receiver {
 public:
  Verification(const Script& script, Duration timeout)
      : script_(script), timeout_(timeout), driver_(script.wants_virtual_time, timeout) {
    for (const Step& planned : script.steps) {
      if (planned.kind == Kind::next) room_ = add_demand(room_, planned.count);
      if (planned.kind == Kind::next_while) room_ = unbounded;
      if (planned.kind == Kind::wait || planned.kind == Kind::silence) script_moves_clock_ = true;
    }
  }

  ~Verification() { upstream_.retire(); }

  Duration run() {
    upstream_.subscribe(script_.supply(), *this);
    while (!is_over()) {
      run_between_turns(step());
      advance();
    }
    if (failure_) std::rethrow_exception(failure_);
    return now() - start_;
  }

 private:
  const Step& step() const { return script_.steps[position_]; }
  bool is_over() const { return failure_ || position_ == script_.steps.size(); }

  void on_subscribe(StagePtr stage) noexcept override {
    upstream_.adopt(std::move(stage));
    if (step().kind != Kind::cancel && script_.initial_demand > 0) request(script_.initial_demand);
    advance();
  }

  void on_next(Item item) noexcept override {
    if (demand_ == 0) return fail("got on_next(" + script_.show(item) + "), which was not requested");
    use_one(demand_);
    if (room_ == 0) return;
    use_one(room_);
    receive({.element = HeldItem(item)});
  }

  void on_error(Error error) noexcept override { receive({.error = std::move(error)}); }
  void on_complete() noexcept override { receive({}); }

  void receive(Signal signal) {
    signals_.push_back(std::move(signal));
    advance();
  }

  void request(Demand count) {
    demand_ = add_demand(demand_, count);
    upstream_.request(count);
  }

  void advance() {
    while (!is_over() && !in_test_code_) {
      const Step& current = step();
      if (current.kind == Kind::request) {
        ++position_;
        request(current.count);
      } else if (current.kind == Kind::cancel) {
        if (!signals_.empty() && signals_.front().error) return fail_on_signal("no error");
        ++position_;
        upstream_.cancel();
      } else if (current.expected.empty() || signals_.empty()) {
        return;
      } else {
        take_signal(current);
      }
    }
  }

  void take_signal(const Step& current) {
    const Signal& signal = signals_.front();
    bool accepted = false;
    call_test_code([&] { accepted = accepts(current, signal); });
    if (!accepted && current.kind == Kind::next_while) {
      ++position_;
      return;
    }
    if (!accepted) return fail_on_signal(expectation());
    mark_ = std::max(mark_, signal.time);
    signals_.pop_front();
    if (current.kind == Kind::next_while || ++taken_ < current.count) return;
    taken_ = 0;
    ++position_;
  }

  static bool accepts(const Step& current, const Signal& signal) {
    if (current.kind == Kind::complete) return !signal.element && !signal.error;
    if (current.kind == Kind::error) return signal.error && current.accepts_error(*signal.error);
    return signal.element && (!current.accepts_element || current.accepts_element(signal.element.item()));
  }

  void run_between_turns(const Step& current) {
    if (!current.expected.empty()) {
      if (driver_.has_timed_out()) return fail_on_timeout();
      return driver_.step_towards(driver_.is_virtual() && script_moves_clock_ ? now() : Instant::max());
    }
    if (current.kind == Kind::action) {
      mark_ = now();
      call_test_code(current.action);
    } else {
      pause(current);
    }
    ++position_;
  }

  void pause(const Step& current) {
    const bool must_be_silent = current.kind != Kind::wait;
    const Instant start = must_be_silent && !driver_.is_virtual() ? mark_ : now();
    mark_ = after(start, current.duration);
    const auto is_too_early = [&] { return must_be_silent && !signals_.empty() && signals_.front().time < mark_; };
    driver_.allow_pause(current.duration);
    while (!failure_ && !is_too_early() && driver_.pass_time_until(mark_)) {
      // In real time a pause ends by itself, however long the machine stalls.
      if (driver_.is_virtual() && driver_.has_timed_out()) fail_on_timeout();
    }
    if (!is_too_early()) return;
    const Duration waited = std::max(signals_.front().time - start, Duration::zero());
    fail_on_signal("no signal for " + show_duration(current.duration), " after " + show_duration(waited));
  }

  template <class F>
  void call_test_code(const F& call) {
    in_test_code_ = true;
    try {
      call();
    } catch (const std::exception& thrown) {
      const bool has_element = step().accepts_element && !signals_.empty();
      fail(std::string("its callback threw \"") + thrown.what() + '"' + (has_element ? " on " + show_signal() : ""));
    } catch (...) {
      // A test runner's own way of ending a test, which it must get back unchanged.
      stop_with(std::current_exception());
    }
    in_test_code_ = false;
  }

  std::string expectation() const {
    if (step().count == 1) return step().expected;
    return "element " + std::to_string(taken_ + 1) + " of " + std::to_string(step().count);
  }

  std::string show_signal() const {
    const Signal& signal = signals_.front();
    if (signal.element) return "on_next(" + script_.show(signal.element.item()) + ")";
    return signal.error ? "on_error(" + show_error(*signal.error) + ")" : "on_complete()";
  }

  void fail_on_signal(const std::string& expected, const std::string& when = {}) {
    fail("\n  expected: " + expected + "\n  actual:   " + show_signal() + when);
  }

  void fail_on_timeout() {
    std::string problem = "timed out after " + show_duration(timeout_);
    const Instant timer = Worker::current().next_deadline();
    if (step().expected.empty()) return fail(problem + ": the pipeline never rests, so the pause cannot end");
    problem += " waiting for " + expectation();
    if (demand_ == 0) {
      problem += "; nothing is requested, so then_request may be missing";
    } else if (driver_.is_virtual() && script_moves_clock_ && timer != Instant::max()) {
      problem += "; the next timer is " + show_duration(timer - now()) + " away, so then_await may be missing";
    }
    fail(problem);
  }

  void fail(const std::string& problem) {
    if (is_over()) return;
    const std::string name = "step " + std::to_string(position_ + 1) + " (" + step().site.name + ") failed:";
    const char* separator = problem.starts_with('\n') ? "" : " ";
    stop_with(std::make_exception_ptr(AssertionError(step().site.where, name + separator + problem)));
  }

  void stop_with(std::exception_ptr failure) {
    if (!failure_) failure_ = std::move(failure);
    upstream_.cancel();
  }

  const Script& script_;
  const Duration timeout_;
  Driver driver_;
  const Context no_context_;
  const ContextScope context_scope_{no_context_};
  const Instant start_ = now();
  /// When the last step's event happened. Real silences count from here, so a late turn does not lengthen them.
  Instant mark_ = start_;
  Upstream upstream_;
  std::deque<Signal> signals_;
  std::exception_ptr failure_;
  std::size_t position_ = 0;
  Demand taken_ = 0;
  Demand demand_ = 0;
  /// Elements still worth keeping: those that the script can take, and one to show as unexpected.
  Demand room_ = 1;
  bool script_moves_clock_ = false;
  bool in_test_code_ = false;
};

}  // namespace

Duration run_script(const Script& script, Duration timeout) { return Verification(script, timeout).run(); }

}  // namespace sluice::test::detail
