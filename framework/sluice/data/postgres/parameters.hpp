#pragma once

#include <sluice/data/postgres/libpq.hpp>

#include <vector>

namespace sluice::data::postgres {

/// Text and NULL take the type of their place, as a quoted literal does, so they suit uuid, json and enum columns.
Oid type_of(const Value& value) noexcept;

/// One statement's values in the arrays that libpq takes. Its storage is reused from one statement to the next.
struct Parameters {
  /// Points into `values`.
  void encode(const Values& values);
  int count() const noexcept { return static_cast<int>(types.size()); }

  std::vector<Oid> types;
  std::vector<const char*> addresses;
  std::vector<int> lengths;
  std::vector<int> are_binary;
  /// Numbers in network order.
  std::vector<std::uint64_t> words;
};

}  // namespace sluice::data::postgres
