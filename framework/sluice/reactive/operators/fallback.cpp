#include <sluice/reactive/operators/fallback.hpp>

#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/detail/switching.hpp>

namespace sluice::detail {
namespace {

class SwitchIfEmptyStage final : public Switching {
 public:
  SwitchIfEmptyStage(Receiver& down, const Source& fallback) noexcept : Switching(down), fallback_(fallback) {}

  void on_next(Item item) noexcept override {
    empty_ = false;
    Switching::on_next(item);
  }

  void on_complete() noexcept override {
    if (!empty_ || has_switched()) return complete();
    switch_to(fallback_);
  }

 private:
  const Source& fallback_;
  bool empty_ = true;
};

class ResumeStage final : public Switching {
 public:
  ResumeStage(Receiver& down, const Function<Source(const Error&)>& resume) noexcept
      : Switching(down), resume_(resume) {}

  void on_error(Error error) noexcept override {
    Source fallback;
    if (!has_switched() && !attempt([&] { fallback = lend_error(error); })) return;
    if (!fallback) return fail(std::move(error));
    switch_to(std::move(fallback));
  }

 private:
  /// A coroutine that `resume_` starts may refer to the error for as long as it runs.
  Source lend_error(Error error) const {
    const auto lent = make_ref<Lent<Error, Error>>(std::move(error));
    const LendScope scope(*lent);
    return resume_(lent->argument);
  }

  const Function<Source(const Error&)>& resume_;
};

class ContinueStage final : public Switching {
 public:
  ContinueStage(Receiver& down, const Function<Source(Item)>& next, bool many) noexcept
      : Switching(down), make_next_(next), many_(many) {}

  void on_subscribe(StagePtr upstream) noexcept override {
    const bool is_first = !has_switched();
    Switching::on_subscribe(std::move(upstream));
    if (is_first && many_) upstream_.request(unbounded);
  }

  void request(Demand count) noexcept override {
    if (has_switched()) return Switching::request(count);
    const bool starts_source = !many_ && demand_ == 0;
    demand_ = many_ ? add_demand(demand_, count) : unbounded;
    if (starts_source) upstream_.request(count);
  }

  void on_next(Item item) noexcept override {
    if (has_switched()) return Switching::on_next(item);
    attempt([&] { following_ = make_next_(item); });
  }

  void on_complete() noexcept override {
    if (!following_) return complete();
    Source following = std::move(following_);
    if (const auto ready = demand_ > 0 ? following->sole_value() : std::nullopt) {
      emit(*ready);
      return complete();
    }
    switch_to(std::move(following));
  }

 private:
  const Function<Source(Item)>& make_next_;
  const bool many_;
  Source following_;
};

}  // namespace

Source switch_if_empty(Site site, Source source, Source fallback) {
  return make_operator<SwitchIfEmptyStage>(site, std::move(source), std::move(fallback));
}

Source on_error_resume(Site site, Source source, Function<Source(const Error&)> resume) {
  return make_operator<ResumeStage>(site, std::move(source), std::move(resume));
}

Source continue_with(Site site, Source source, Function<Source(Item)> next) {
  return make_operator<ContinueStage>(site, std::move(source), std::move(next), false);
}

Source continue_with_many(Site site, Source source, Function<Source(Item)> next) {
  return make_operator<ContinueStage>(site, std::move(source), std::move(next), true);
}

}  // namespace sluice::detail
