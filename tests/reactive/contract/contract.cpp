#include "observer.hpp"

#include <sluice/test/virtual_time.hpp>

#include <support/captured_log.hpp>

#include <algorithm>

namespace contract {
namespace {

using namespace std::chrono_literals;

/// One pipeline, built afresh on a clock of its own.
struct Run {
  Run(std::shared_ptr<World> shared_world, Build build) : world(*shared_world), pipeline(build(Given(shared_world))) {}

  /// Takes turns while the observer has demand, there is work, and no more than `limit` of them.
  int serve(const Observer& observer, int limit = 500) {
    int turns = 0;
    while (turns < limit && observer.is_waiting() && time.step()) ++turns;
    return turns;
  }

  Outcome observe(Habits habits = {}) {
    const Observer observer(world, pipeline, habits);
    turns_taken = serve(observer);
    return outcome_of(observer);
  }

  /// Requests `batch` at a time, each after a pause in which elements that nobody asked for could arrive.
  Outcome observe_in_batches(sluice::Demand batch, std::size_t cancel_after = Habits().cancel_at) {
    Observer observer(world, pipeline, {.first_request = 0});
    while (observer.is_open() && !observer.is_waiting()) {
      time.advance_by(25ms);
      if (observer.outcome().elements.size() >= cancel_after) observer.cancel();
      observer.request(batch);
      serve(observer);
    }
    return outcome_of(observer);
  }

  /// Checks, while the subscriber still holds the stages, that an ended stream has stopped all that it started.
  Outcome outcome_of(const Observer& observer) {
    if (observer.is_open() || world.is_shared) return observer.outcome();
    time.advance_by(0s);
    world.require(world.running_sources == 0, "a source still runs after the end");
    world.require(!time.step(), "a timer still runs after the end");
    return observer.outcome();
  }

  sluice::test::VirtualTime time;
  World& world;
  Pipeline pipeline;
  int turns_taken = 0;
};

struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Examination {
 public:
  Examination(unsigned exemptions, Build build, bool timed) : exemptions_(exemptions), build_(build), timed_(timed) {}

  void conduct() {
    take_baseline();
    vary_demand();
    cancel_at_each_step();
    inject(&World::source_fault, "a source fails at chance ");
    inject(&World::callback_fault, "a callback throws at call ");
    subscribe_again();
  }

 private:
  bool exempt(Exemption exemption) const { return (exemptions_ & exemption) != 0; }

  void scenario(const std::string& name, const sluice::detail::Function<void(Run&)>& body) {
    const auto world = std::make_shared<World>(World{.timed = timed_, .is_shared = exempt(shared)});
    const int values = Value::alive;
    const auto blocks = sluice::detail::pool::blocks_in_use();
    {
      Run run(world, build_);
      world->require(exempt(shared) || world->subscriptions + world->callback_fault.chances == 0,
                     "work began before subscription");
      body(run);
    }
    world->require(world->running_sources == 0, "a source outlived its worker");
    world->require(Value::alive == values, "elements leaked");
    world->require(world.use_count() == 1, "a callback's captures, or a source, leaked");
    // The first run may make objects that last as long as the process.
    world->require(!std::exchange(warm_, true) || sluice::detail::pool::blocks_in_use() == blocks, "blocks leaked");
    if (world->violation.empty()) return;
    throw Violation(world->violation + " [" + name + (timed_ ? ", timed sources]" : ", immediate sources]"));
  }

  void take_baseline() {
    scenario("unbounded demand", [this](Run& run) {
      baseline_ = run.observe();
      baseline_turns_ = run.turns_taken;
      run.world.require(exempt(endless) || (baseline_.end != "open" && baseline_.end != "cancel"), "it did not end");
    });
  }

  void require_baseline(Run& run, Outcome seen) const {
    Outcome expected = baseline_;
    if (exempt(unordered)) {
      std::sort(seen.elements.begin(), seen.elements.end());
      std::sort(expected.elements.begin(), expected.elements.end());
    }
    run.world.require(seen == expected, "expected " + expected.text() + " but saw " + seen.text());
  }

  void require_same_under_demand(Run& run, const Outcome& seen) const {
    run.world.require(exempt(endless) || seen.end != "open", "it stalled after " + seen.text());
    if (!exempt(demand_sensitive)) require_baseline(run, seen);
  }

  void vary_demand() {
    for (const sluice::Demand batch : {sluice::Demand{1}, sluice::Demand{2}, sluice::unbounded - 1}) {
      const std::string count = std::to_string(batch);
      scenario("request(" + count + ") after each pause",
               [&](Run& run) { require_same_under_demand(run, run.observe_in_batches(batch)); });
      scenario("request(" + count + ") inside on_next", [&](Run& run) {
        require_same_under_demand(run, run.observe({.first_request = batch, .request_in_on_next = batch}));
      });
    }
  }

  void cancel_at_each_step() {
    for (std::size_t count = 0; count <= std::min(baseline_.elements.size(), most_steps); ++count) {
      const std::string position = " at element " + std::to_string(count);
      scenario("cancel inside the signal" + position, [&](Run& run) { run.observe({.cancel_at = count}); });
      scenario("cancel during a pause" + position, [&](Run& run) { run.observe_in_batches(1, count); });
    }
    for (int turns = 0; turns <= std::min<int>(baseline_turns_, most_steps); ++turns) {
      scenario("cancel after turn " + std::to_string(turns), [&](Run& run) {
        Observer observer(run.world, run.pipeline, {});
        run.serve(observer, turns);
        observer.cancel();
        run.outcome_of(observer);
      });
    }
  }

  void inject(Fault World::* fault, const std::string& name) {
    for (const bool paced : {false, true}) {
      bool struck = true;
      for (int at = 0; struck && at < static_cast<int>(most_steps); ++at) {
        scenario(name + std::to_string(at) + (paced ? " under request(1)" : ""), [&](Run& run) {
          const support::CapturedLog log;
          (run.world.*fault).at = at;
          const Outcome seen = paced ? run.observe_in_batches(1) : run.observe();
          struck = (run.world.*fault).struck();
          run.world.require(exempt(endless) || seen.end != "open", "it stalled after " + seen.text());
          const bool reported =
              seen.end.contains(injected_message) || (run.world.may_only_log && log.contains(injected_message));
          run.world.require(!struck || reported || exempt(recovers), "the error was lost: saw " + seen.text());
        });
      }
    }
  }

  void subscribe_again() {
    scenario("one subscription after another", [this](Run& run) {
      run.observe();
      const Outcome second = run.observe();
      if (!exempt(shared)) require_baseline(run, second);
    });
    scenario("two subscriptions at once", [this](Run& run) {
      const Observer first(run.world, run.pipeline, {});
      const Observer second(run.world, run.pipeline, {});
      for (const Observer* observer : {&first, &second}) {
        run.serve(*observer);
        if (!exempt(shared) && !exempt(endless)) require_baseline(run, observer->outcome());
      }
    });
  }

  static constexpr std::size_t most_steps = 16;

  const unsigned exemptions_;
  const Build build_;
  const bool timed_;
  Outcome baseline_;
  int baseline_turns_ = 0;
  bool warm_ = false;
};

}  // namespace

std::string first_violation(unsigned exemptions, Build build) {
  // Cancelling at every step leaves errors that nobody receives, which would fill the test's output.
  const support::CapturedLog dropped_errors;
  try {
    for (const bool timed : {false, true}) Examination(exemptions, build, timed).conduct();
    return {};
  } catch (const Violation& violation) {
    return violation.what();
  }
}

}  // namespace contract
