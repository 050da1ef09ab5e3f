#pragma once

#include <sluice/data/detail/request.hpp>

#include <libpq-fe.h>

#include <memory>

namespace sluice::data::postgres {

using namespace data::detail;

template <auto Free>
struct FreeWith {
  void operator()(auto* object) const noexcept { Free(object); }
};

/// Owns something that libpq made.
template <class T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

using Result = Owned<PGresult, PQclear>;

/// In binary, PostgreSQL counts from 2000-01-01.
inline constexpr std::int64_t epoch_in_days = 10'957;
inline constexpr std::int64_t epoch_in_microseconds = epoch_in_days * 86'400'000'000;

/// The built-in types' numbers, which are the same on every server.
namespace oid {

inline constexpr Oid inferred = 0;
inline constexpr Oid boolean = 16;
inline constexpr Oid bytea = 17;
inline constexpr Oid int8 = 20;
inline constexpr Oid int2 = 21;
inline constexpr Oid int4 = 23;
inline constexpr Oid text = 25;
inline constexpr Oid object_id = 26;
inline constexpr Oid float4 = 700;
inline constexpr Oid float8 = 701;
inline constexpr Oid bpchar = 1042;
inline constexpr Oid varchar = 1043;
inline constexpr Oid date = 1082;
inline constexpr Oid timestamp = 1114;
inline constexpr Oid timestamptz = 1184;
inline constexpr Oid numeric = 1700;

}  // namespace oid
}  // namespace sluice::data::postgres
