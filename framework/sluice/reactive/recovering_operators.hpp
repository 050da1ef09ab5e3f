#pragma once

#include <sluice/reactive/operators/fallback.hpp>
#include <sluice/reactive/operators/interval.hpp>
#include <sluice/reactive/operators/just.hpp>
#include <sluice/reactive/operators/resubscribe.hpp>
#include <sluice/reactive/operators/timeout.hpp>
#include <sluice/reactive/watching_operators.hpp>

namespace sluice {

/// The operators of Mono and Flux that deal with errors and lateness. Unmet demand carries over to a fallback or to
/// the next attempt. Given an `E`, an `on_error` operator acts only on errors of that type, and its callbacks get an
/// `E`. Given `matches`, it acts only on those for which that is true.
template <template <class> class Self, class T>
class RecoveringOperators : public WatchingOperators<Self, T> {
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  /// Goes on with `resume(error)` after an error.
  template <class E = Error, class F>
  Self<T> on_error_resume(F resume, Where where = Where::current()) const {
    return on_error_resume<E>(Always(), std::move(resume), where);
  }
  template <class E = Error, class Test, detail::NotWhere F>
  Self<T> on_error_resume(Test matches, F resume, Where where = Where::current()) const {
    return resume_on<E>({"on_error_resume", where}, std::move(matches), [resume = std::move(resume)](const E& error) {
      return detail::fallback_source<Self, T>(detail::call(resume, error));
    });
  }

  /// Emits `value` and completes in place of an error.
  template <class E = Error>
  Self<T> on_error_return(Value value, Where where = Where::current()) const {
    return on_error_return<E>(Always(), std::move(value), where);
  }
  template <class E = Error, std::predicate<const E&> Test>
  Self<T> on_error_return(Test matches, Value value, Where where = Where::current()) const {
    const detail::Site site{"on_error_return", where};
    return resume_on<E>(site, std::move(matches),
                        [fallback = detail::just_source(site, std::move(value))](const E&) { return fallback; });
  }

  /// Completes in place of an error.
  template <class E = Error>
  Self<T> on_error_complete(Where where = Where::current()) const {
    return on_error_complete<E>(Always(), where);
  }
  template <class E = Error, detail::NotWhere Test>
  Self<T> on_error_complete(Test matches, Where where = Where::current()) const {
    return resume_on<E>({"on_error_complete", where}, std::move(matches),
                        [](const E&) { return detail::empty_source(); });
  }

  /// Fails with `replace(error)`, an exception or an Error, in place of an error.
  template <class E = Error, class F>
  Self<T> on_error_map(F replace, Where where = Where::current()) const {
    return on_error_map<E>(Always(), std::move(replace), where);
  }
  template <class E = Error, class Test, detail::NotWhere F>
  Self<T> on_error_map(Test matches, F replace, Where where = Where::current()) const {
    const detail::Site site{"on_error_map", where};
    auto resume = [site, matches = std::move(matches), replace = std::move(replace)](const Error& error) {
      const E* match = error.as<E>();
      if (match == nullptr || !detail::call(matches, *match)) return detail::Source();
      return detail::error_source(site, Error(detail::call(replace, *match)).with_trail_of(error));
    };
    return Self<T>(detail::on_error_resume(site, this->upstream(), std::move(resume)));
  }

  /// Subscribes again at once after an error, up to `times` times. Then the last error passes.
  Self<T> retry(Demand times = unbounded, Where where = Where::current()) const {
    return Self<T>(detail::retry({"retry", where}, this->upstream(), times));
  }

  /// Subscribes again after an error as `policy` says.
  Self<T> retry_when(Retry policy, Where where = Where::current()) const {
    return Self<T>(detail::retry_when({"retry_when", where}, this->upstream(), std::move(policy)));
  }

  /// Subscribes again at each element of `companion(Flux<RetrySignal>)`, and ends when that does.
  template <class F>
  Self<T> retry_when(F companion, Where where = Where::current()) const {
    return Self<T>(
        detail::retry_when({"retry_when", where}, this->upstream(), companion_of<RetrySignal>(std::move(companion))));
  }

  /// Fails with TimeoutError, or goes on with `fallback`, if any element or the end takes longer than `limit`.
  /// The clock runs whether or not there is demand.
  Self<T> timeout(Duration limit, Where where = Where::current()) const {
    return Self<T>(detail::timeout({"timeout", where}, this->upstream(), limit, !this->is_mono, {}));
  }
  template <detail::NotWhere P>
  Self<T> timeout(Duration limit, P fallback, Where where = Where::current()) const {
    return Self<T>(detail::timeout({"timeout", where}, this->upstream(), limit, !this->is_mono,
                                   detail::fallback_source<Self, T>(std::move(fallback))));
  }

  /// The same, if `first` signals before the first element, or `limit_after(element)` before the next.
  template <detail::Reactive First>
  Self<T> timeout(First first, Where where = Where::current()) const {
    return timeout_by(where, std::move(first).source(), {}, {});
  }
  template <detail::Reactive First, detail::NotWhere Second>
  Self<T> timeout(First first, Second limit_after_or_fallback, Where where = Where::current()) const {
    if constexpr (detail::Reactive<Second> || detail::Untyped<Second>) {
      return timeout_by(where, std::move(first).source(), {},
                        detail::fallback_source<Self, T>(std::move(limit_after_or_fallback)));
    } else {
      return timeout_by(where, std::move(first).source(),
                        detail::source_for_passing<Value>(std::move(limit_after_or_fallback)), {});
    }
  }
  template <detail::Reactive First, class F, detail::NotWhere P>
  Self<T> timeout(First first, F limit_after, P fallback, Where where = Where::current()) const {
    return timeout_by(where, std::move(first).source(), detail::source_for_passing<Value>(std::move(limit_after)),
                      detail::fallback_source<Self, T>(std::move(fallback)));
  }

 protected:
  template <class Ending, class F>
  static detail::Companion companion_of(F companion) {
    return [companion = std::move(companion)](detail::Source source) {
      Flux<Ending> endings(std::move(source));
      return detail::any_source(detail::lend_to(companion, endings));
    };
  }

 private:
  struct Always {
    bool operator()(const auto& /*error*/) const noexcept { return true; }
  };

  template <class E, class Test, class F>
  Self<T> resume_on(detail::Site site, Test matches, F resume) const {
    auto choose = [matches = std::move(matches), resume = std::move(resume)](const Error& error) {
      const E* match = error.as<E>();
      return match != nullptr && detail::call(matches, *match) ? resume(*match) : detail::Source();
    };
    return Self<T>(detail::on_error_resume(site, this->upstream(), std::move(choose)));
  }

  Self<T> timeout_by(Where where, detail::Source first, detail::SourceFor limit_after, detail::Source fallback) const {
    return Self<T>(detail::timeout({"timeout", where}, this->upstream(), std::move(first), std::move(limit_after),
                                   std::move(fallback)));
  }
};

}  // namespace sluice
