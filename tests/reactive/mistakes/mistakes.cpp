// Each case must stop at the static_assert that CMakeLists.txt names, and includes no more than it needs.
#if defined(MUTABLE_CALLBACK) || defined(CALLBACK_OF_ANOTHER_TYPE)
#include <sluice/reactive/detail/call.hpp>
#elif defined(FLUX_DEFER_OF_A_VALUE) || defined(GROUPING_BY_AN_UNHASHABLE_KEY) || defined(SHARING_A_MOVE_ONLY_TYPE)
#include <sluice/reactive/flux_sources.hpp>
#elif defined(ASSERT_NEXT_WITH_A_PREDICATE)
#include <sluice/test/step_verifier.hpp>
#elif defined(COMPARING_AN_OPAQUE_TYPE)
#include <sluice/test/values.hpp>
#else
#include <sluice/reactive/mono_sources.hpp>
#endif

using namespace sluice;

class Opaque {
  int hidden_ = 0;
};

void mistake() {
#if defined(MUTABLE_CALLBACK)
  detail::call([sum = 0](int n) mutable { return sum += n; }, 1);
#elif defined(CALLBACK_OF_ANOTHER_TYPE)
  detail::call([](Opaque) {}, 1);
#elif defined(MAPPING_A_VOID_MONO)
  mono::empty<void>().map([](auto) { return 1; });
#elif defined(MAPPING_TO_VOID)
  mono::just(1).map([](int) {});
#elif defined(FLAT_MAPPING_A_VOID_MONO)
  mono::empty<void>().flat_map([](auto) { return mono::just(1); });
#elif defined(FLAT_MAPPING_TO_A_VALUE)
  mono::just(1).flat_map([](int n) { return n; });
#elif defined(FLAT_MAPPING_A_MONO_TO_A_FLUX)
  mono::just(1).flat_map([](int n) -> Flux<int>& { throw n; });
#elif defined(FALLING_BACK_TO_A_VALUE)
  mono::just(1).switch_if_empty(2);
#elif defined(MONO_DEFER_OF_A_VALUE)
  mono::defer([] { return 1; });
#elif defined(FLUX_DEFER_OF_A_VALUE)
  flux::defer([] { return 1; });
#elif defined(SHARING_A_MOVE_ONLY_TYPE)
  flux::empty<std::unique_ptr<int> >().share();
#elif defined(GROUPING_BY_AN_UNHASHABLE_KEY)
  flux::just(1).group_by([](int) { return Opaque(); });
#elif defined(ASSERT_NEXT_WITH_A_PREDICATE)
  test::Steps<int>({}).assert_next([](int n) { return n == 1; });
#elif defined(COMPARING_AN_OPAQUE_TYPE)
  test::same(Opaque(), Opaque());
#endif
}
