// The suite is only worth running if it notices a broken operator.
#include "contract.hpp"

namespace flawed {

using namespace sluice::detail;

enum class Flaw { ignores_demand, keeps_source, swallows_errors, loses_context, leaks };

class FlawedStage final : public Operator {
 public:
  FlawedStage(Receiver& down, Flaw flaw) noexcept : Operator(down), flaw_(flaw) {}

  void request(sluice::Demand count) noexcept override {
    upstream_.request(flaw_ == Flaw::ignores_demand ? sluice::unbounded : count);
  }

  void on_next(Item item) noexcept override {
    if (flaw_ == Flaw::leaks) hoard.push_back(item.as<contract::Value>());
    const sluice::Context context = flaw_ == Flaw::loses_context ? sluice::Context() : sluice::Context::current();
    const sluice::ContextScope scope(context);
    emit(item);
  }

  void on_error(sluice::Error error) noexcept override {
    if (flaw_ == Flaw::swallows_errors) return complete();
    fail(std::move(error));
  }

 private:
  void on_cancel() noexcept override {
    if (flaw_ != Flaw::keeps_source) upstream_.cancel();
  }

  static inline std::vector<contract::Value> hoard;
  const Flaw flaw_;
};

template <Flaw flaw>
std::string verdict() {
  const std::string violation = contract::first_violation(0, [](const contract::Given& in) -> contract::Pipeline {
    return sluice::Flux<contract::Value>(make_operator<FlawedStage>({"flawed"}, in.flux().source(), flaw));
  });
  return violation.substr(0, violation.rfind(" ["));
}

TEST_CASE("the contract suite names the rule that a flawed operator breaks") {
  CHECK(verdict<Flaw::ignores_demand>() == "more elements came than were requested");
  CHECK(verdict<Flaw::keeps_source>() == "a source still runs after the end");
  CHECK(verdict<Flaw::swallows_errors>() == "the error was lost: saw [] complete");
  CHECK(verdict<Flaw::loses_context>() == "Context lost in on_next");
  CHECK(verdict<Flaw::leaks>() == "elements leaked");
}

}  // namespace flawed
