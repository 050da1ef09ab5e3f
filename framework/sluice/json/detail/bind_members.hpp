#pragma once

#include <cstddef>

namespace sluice::json::detail {

inline constexpr std::size_t max_members = 64;

/// `apply(object, f)` calls `f` with each member of a struct that has exactly N.
/// A structured binding cannot be a pack before C++26, so every count is spelt out.
template <std::size_t N>
struct BindMembers;

template <>
struct BindMembers<0> {
  template <class T, class F>
  static constexpr decltype(auto) apply(T& /*object*/, F&& f) {
    return f();
  }
};

#define SLUICE_BIND(count, ...)                                                      \
  template <>                                                                        \
  struct BindMembers<(count)> {                                                      \
    template <class T, class F>                                                      \
    [[gnu::always_inline]] static constexpr decltype(auto) apply(T& object, F&& f) { \
      auto& [__VA_ARGS__] = object;                                                  \
      return f(__VA_ARGS__);                                                         \
    }                                                                                \
  };

// Eight counts, from `first`, whose names start with the ones given.
#define SLUICE_BIND_EIGHT(first, ...)                           \
  SLUICE_BIND((first), __VA_ARGS__)                             \
  SLUICE_BIND((first) + 1, __VA_ARGS__, z1)                     \
  SLUICE_BIND((first) + 2, __VA_ARGS__, z1, z2)                 \
  SLUICE_BIND((first) + 3, __VA_ARGS__, z1, z2, z3)             \
  SLUICE_BIND((first) + 4, __VA_ARGS__, z1, z2, z3, z4)         \
  SLUICE_BIND((first) + 5, __VA_ARGS__, z1, z2, z3, z4, z5)     \
  SLUICE_BIND((first) + 6, __VA_ARGS__, z1, z2, z3, z4, z5, z6) \
  SLUICE_BIND((first) + 7, __VA_ARGS__, z1, z2, z3, z4, z5, z6, z7)

#define SLUICE_8(p) p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8
#define SLUICE_16(p) SLUICE_8(p##1), SLUICE_8(p##2)
#define SLUICE_32(p) SLUICE_16(p##1), SLUICE_16(p##2)

SLUICE_BIND_EIGHT(1, a)
SLUICE_BIND_EIGHT(9, a, SLUICE_8(b))
SLUICE_BIND_EIGHT(17, a, SLUICE_16(c))
SLUICE_BIND_EIGHT(25, a, SLUICE_8(b), SLUICE_16(c))
SLUICE_BIND_EIGHT(33, a, SLUICE_32(d))
SLUICE_BIND_EIGHT(41, a, SLUICE_8(b), SLUICE_32(d))
SLUICE_BIND_EIGHT(49, a, SLUICE_16(c), SLUICE_32(d))
SLUICE_BIND_EIGHT(57, a, SLUICE_8(b), SLUICE_16(c), SLUICE_32(d))

#undef SLUICE_32
#undef SLUICE_16
#undef SLUICE_8
#undef SLUICE_BIND_EIGHT
#undef SLUICE_BIND

}  // namespace sluice::json::detail
