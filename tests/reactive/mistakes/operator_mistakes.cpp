// Each case must stop at the static_assert that CMakeLists.txt names.
#include <sluice/reactive/flux_sources.hpp>

using namespace sluice;

void mistake() {
#if defined(MERGING_TWO_TYPES)
  flux::just(1).merge_with(flux::just("one"));
#elif defined(WAITING_FOR_A_VALUE)
  mono::just(1).take_until_other(2);
#elif defined(THEN_A_VALUE)
  mono::just(1).then(2);
#elif defined(EXPANDING_TO_ANOTHER_TYPE)
  mono::just(1).expand([](int) { return mono::just("one"); });
#elif defined(FILTER_WHEN_OF_A_BOOL)
  mono::just(1).filter_when([](int) { return true; });
#elif defined(MAP_NOT_NULL_OF_A_VALUE)
  mono::just(1).map_not_null([](int n) { return n; });
#elif defined(TRANSFORMING_TO_A_VALUE)
  mono::just(1).transform([](auto) { return 1; });
#elif defined(ZIP_WHEN_OF_A_VALUE)
  mono::just(1).zip_when([](int n) { return n; }, 0);
#elif defined(SUCCESS_WITH_THE_ELEMENT)
  mono::just(1).do_on_success([](int) {});
#elif defined(SORTING_BY_A_NUMBER)
  flux::just(1).sort([](int a, int b) { return a - b; });
#elif defined(RACING_A_MONO_AND_A_FLUX)
  mono::first_with_signal(mono::just(1), flux::just(1));
#elif defined(A_VECTOR_AND_MORE_SOURCES)
  flux::merge(std::vector{mono::just(1)}, mono::just(2));
#elif defined(MONO_USING_A_FLUX)
  mono::using_([] { return 1; }, [](int n) { return flux::just(n); });
#endif
}
