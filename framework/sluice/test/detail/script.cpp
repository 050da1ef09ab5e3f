#include <sluice/test/detail/script.hpp>

#include <sluice/test/assertion_error.hpp>
#include <sluice/test/detail/verification.hpp>

namespace sluice::test::detail {

ScriptHandle::ScriptHandle(Script script) : script_(std::make_shared<Script>(std::move(script))) {
  if (script_->initial_demand < 0) throw AssertionError(script_->where, "the initial demand is negative");
}

ScriptHandle::~ScriptHandle() noexcept(false) {
  if (script_.use_count() > 1 || script_->was_used || std::uncaught_exceptions() > exceptions_in_flight_) return;
  throw AssertionError(script_->where, "this StepVerifier checked nothing: end it with verify() or verify_complete()");
}

void ScriptHandle::add(Step step) const {
  const auto refuse = [&](const std::string& problem) {
    script_->was_used = true;
    throw AssertionError(step.site.where, step.site.name + problem);
  };
  std::vector<Step>& steps = script_->steps;
  if (!steps.empty() && steps.back().is_last()) {
    refuse(std::string(" comes after ") + steps.back().site.name + ", which ends the script");
  }
  if (step.kind == Step::Kind::request && step.count < 1) refuse(" needs a count of at least 1");
  if (step.count < 0 || step.duration < Duration::zero()) refuse(" was given a negative amount");
  if (step.count > 0) steps.push_back(std::move(step));
}

Duration ScriptHandle::verify(Duration timeout, Where where) const {
  script_->was_used = true;
  if (script_->steps.empty() || !script_->steps.back().is_last()) {
    throw AssertionError(where, "the script has no end: add expect_complete, expect_error or then_cancel");
  }
  return run_script(*script_, timeout);
}

std::string show_duration(Duration duration) {
  using namespace std::chrono_literals;
  constexpr std::pair<Duration, const char*> units[] = {
      {1h, " h"}, {1min, " min"}, {1s, " s"}, {1ms, " ms"}, {1us, " us"}};
  if (duration == 0s) return "0 s";
  for (const auto& [unit, name] : units) {
    if (duration % unit == 0s) return std::to_string(duration / unit) + name;
  }
  return std::to_string(duration.count()) + " ns";
}

}  // namespace sluice::test::detail
