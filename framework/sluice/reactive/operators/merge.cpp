#include <sluice/reactive/operators/merge.hpp>

#include <sluice/reactive/operators/concat.hpp>
#include <sluice/reactive/operators/concat_map.hpp>
#include <sluice/reactive/operators/constant.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/fallback.hpp>
#include <sluice/reactive/operators/flat_map.hpp>
#include <sluice/reactive/operators/flat_map_sequential.hpp>
#include <sluice/reactive/operators/from_iterable.hpp>
#include <sluice/reactive/operators/handle.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

constexpr Demand merge_prefetch = 32;

Demand all_at_once(const Sources& sources) { return std::max<Demand>(1, std::ssize(sources)); }

struct DelayedErrors final : Counted {
  ErrorList errors;
};

/// Completes in place of failing. It runs where it is subscribed, so only that worker touches `delayed`.
Source noting_error(Site site, Source source, const Ref<DelayedErrors>& delayed) {
  return on_error_resume(site, unplaced(std::move(source)), [delayed](const Error& error) {
    delayed->errors.add(error);
    return empty_source();
  });
}

}  // namespace

Source stream_of(Site site, Sources sources) { return from_iterable(site, std::move(sources), Leftovers::ignored); }

Source take_source(Item item) noexcept { return item.take<Source>(); }

Source merge(Site site, Sources sources) {
  const Demand concurrency = all_at_once(sources);
  return flat_map(site, stream_of(site, std::move(sources)), &take_source, concurrency, merge_prefetch);
}

Source merge_sequential(Site site, Sources sources) {
  const Demand concurrency = all_at_once(sources);
  return flat_map_sequential(site, stream_of(site, std::move(sources)), &take_source, concurrency, merge_prefetch);
}

Source flatten_delaying_errors(Site site, Source source, SourceFor inner_for, Flatten flatten) {
  // This checks the limits now, rather than at subscription.
  flatten(source, inner_for);
  WorkerPool* placement = source->placement();
  Source inners = handle(
      site, std::move(source),
      [inner_for = std::move(inner_for)](HeldItem&, Item item, Round& round) { hold(round.element, inner_for(item)); });
  auto supply = [site, inners = std::move(inners), flatten = std::move(flatten)] {
    const auto delayed = make_ref<DelayedErrors>();
    const auto quiet_inner = [site, delayed](Item item) { return noting_error(site, take_source(item), delayed); };
    const auto verdict = [site, delayed] {
      return delayed->errors.empty() ? empty_source() : error_source(site, delayed->errors.combined());
    };
    return concat(site, {flatten(noting_error(site, inners, delayed), quiet_inner), defer_source(site, verdict)});
  };
  return defer_source(site, std::move(supply), placement);
}

Source merge_delay_error(Site site, Sources sources) {
  const Demand concurrency = all_at_once(sources);
  return flatten_delaying_errors(
      site, stream_of(site, std::move(sources)), &take_source, [site, concurrency](Source outer, SourceFor inner_for) {
        return flat_map(site, std::move(outer), std::move(inner_for), concurrency, merge_prefetch);
      });
}

Source concat_delay_error(Site site, Sources sources) {
  return flatten_delaying_errors(site, stream_of(site, std::move(sources)), &take_source,
                                 [site](Source outer, SourceFor inner_for) {
                                   return concat_map(site, std::move(outer), std::move(inner_for), 1);
                                 });
}

}  // namespace sluice::detail
