#pragma once

#include <sluice/data/detail/core.hpp>
#include <sluice/data/detail/named_sql.hpp>
#include <sluice/data/detail/row_type.hpp>
#include <sluice/reactive.hpp>

namespace sluice::data {

namespace detail {

/// The elements of a container, or else the one value.
template <class T>
Values to_values(const T& value) {
  Values values;
  if constexpr (!FitsColumn<T> && json::detail::Iterable<T>) {
    for (const auto& element : value) values.push_back(to_value(element));
  } else {
    values.push_back(to_value(value));
  }
  return values;
}

}  // namespace detail

/// One statement and the values bound to it so far. A copy is independent of the original.
/// Its results run the statement anew for each subscriber, and report any mistake in it as their error.
class [[nodiscard]] Sql {
  using Where = detail::Where;

 public:
  Sql(detail::CorePtr core, std::string text) : core_(std::move(core)), text_(std::move(text)), runs_(1) {}

  /// Gives `:name` a value, which is never made part of the SQL. A container is a list, for `IN (:name)`.
  template <class T>
  Sql bind(this Sql self, std::string_view name, const T& value) {
    self.set(name, detail::to_values(value));
    return self;
  }

  /// Ends one set of values and starts another. The statement runs once for each, all or nothing.
  Sql add(this Sql self);

  /// The only row, or empty. Fails with TooManyElementsError if there are more.
  template <class T>
  Mono<T> one(Where where = Where::current()) const {
    return Mono<T>(run({"one", where}, detail::Expect::single, &detail::row_type<T>));
  }

  /// Every row, read as the subscriber asks for them.
  template <class T>
  Flux<T> all(Where where = Where::current()) const {
    return Flux<T>(run({"all", where}, detail::Expect::stream, &detail::row_type<T>));
  }

  /// How many rows were inserted, updated or deleted.
  Mono<std::int64_t> rows_updated(Where where = Where::current()) const;
  /// Only completes or fails.
  Mono<void> then(Where where = Where::current()) const;

 private:
  void set(std::string_view name, detail::Values values);
  detail::Source run(detail::Site site, detail::Expect expect, const detail::RowType* type) const;

  detail::CorePtr core_;
  std::string text_;
  std::vector<detail::Bindings> runs_;
  bool starts_another_ = false;
};

}  // namespace sluice::data
