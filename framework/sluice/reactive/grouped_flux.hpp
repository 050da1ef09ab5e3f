#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/detail/traits.hpp>

namespace sluice {

/// The elements of a `group_by` that have one key. It can be subscribed once, from any scheduler.
template <class K, class T>
class [[nodiscard]] GroupedFlux : public Flux<T> {
 public:
  GroupedFlux(K key, detail::Source source) : Flux<T>(std::move(source)), key_(std::move(key)) {}

  const K& key() const noexcept { return key_; }

 private:
  K key_;
};

template <class K, class T>
inline constexpr bool detail::is_instance_of<GroupedFlux<K, T>, Flux> = true;

}  // namespace sluice
