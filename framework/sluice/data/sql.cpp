#include <sluice/data/sql.hpp>

#include <sluice/data/errors.hpp>

namespace sluice::data {

Sql Sql::add(this Sql self) {
  self.starts_another_ = true;
  return self;
}

Mono<std::int64_t> Sql::rows_updated(Where where) const {
  return Mono<std::int64_t>(run({"rows_updated", where}, detail::Expect::count, nullptr));
}

Mono<void> Sql::then(Where where) const { return rows_updated(where).then(where); }

void Sql::set(std::string_view name, detail::Values values) {
  if (std::exchange(starts_another_, false)) runs_.emplace_back();
  if (name.starts_with(':')) name.remove_prefix(1);
  runs_.back().push_back({std::string(name), std::move(values)});
}

detail::Source Sql::run(detail::Site site, detail::Expect expect, const detail::RowType* type) const {
  try {
    if (runs_.size() > 1 && expect != detail::Expect::count) throw SqlError("a batch gives only rows_updated()");
    auto request = detail::request_for_sql(text_, runs_, core_->driver->dialect());
    request->expect = expect;
    detail::Source results = detail::execute(site, core_, std::move(request), type);
    return expect == detail::Expect::single ? detail::gather(site, std::move(results), {.most = 1}) : results;
  } catch (const DatabaseError&) {
    return detail::error_source(site, Error::current());
  }
}

}  // namespace sluice::data
