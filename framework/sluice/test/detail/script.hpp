#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/duration.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/test/detail/namespace.hpp>

#include <memory>
#include <vector>

namespace sluice::test::detail {

/// One line of a StepVerifier's script, without its element type.
struct Step {
  enum class Kind { next, next_while, request, action, wait, silence, complete, error, cancel, timeout };

  bool is_last() const noexcept { return kind >= Kind::complete; }

  Kind kind;
  Site site;
  /// The signal that it waits for, as failures show it.
  std::string expected;
  /// Elements to take, or to request.
  Demand count = 1;
  Duration duration{};
  Function<bool(Item)> accepts_element;
  Function<bool(const Error&)> accepts_error;
  Function<void()> action;
};

struct Script {
  Function<Source()> supply;
  std::string (*show)(Item);
  Demand initial_demand;
  bool wants_virtual_time;
  Where where;
  std::vector<Step> steps;
  bool was_used = false;
};

/// Shares a script between the links of a chain. The last one throws if the script was never verified.
class ScriptHandle {
 public:
  explicit ScriptHandle(Script script);
  ScriptHandle(const ScriptHandle&) = default;
  ScriptHandle& operator=(const ScriptHandle&) = delete;
  ~ScriptHandle() noexcept(false);

  void add(Step step) const;
  Duration verify(Duration timeout, Where where) const;

 private:
  std::shared_ptr<Script> script_;
  int exceptions_in_flight_ = std::uncaught_exceptions();
};

/// As in `1500 ms`, in the largest unit that is exact.
std::string show_duration(Duration duration);

}  // namespace sluice::test::detail
