#include <sluice/data/detail/untyped_repository.hpp>

namespace sluice::data::detail {
namespace {

template <class Make>
Source or_failing(const Site& site, Make make) {
  try {
    return make();
  } catch (const DatabaseError&) {
    return error_source(site, Error::current());
  }
}

}  // namespace

UntypedRepository::UntypedRepository(Database database, std::string_view table, const RowType& type, std::size_t id)
    : database_(std::move(database)),
      type_(type),
      id_(id),
      sql_(database_.core()->driver->dialect(), table, type.members, id) {}

Source UntypedRepository::find_by_id(Site site, Value id) const {
  return or_failing(site, [&] { return one_row(site, by_id(find_by_id_, std::move(id)), type_, true); });
}

Source UntypedRepository::exists_by_id(Site site, Value id) const {
  return or_failing(site, [&] { return one_row(site, by_id(exists_by_id_, std::move(id)), row_type<bool>, true); });
}

Source UntypedRepository::delete_by_id(Site site, Value id) const {
  return or_failing(site, [&] {
    return Mono<std::int64_t>(rows_changed(site, by_id(delete_by_id_, std::move(id)))).then(site.where).source();
  });
}

Source UntypedRepository::find(Site site, const Criteria& criteria, const SortKeys& sort,
                               std::optional<Page> page) const {
  return or_failing(site, [&] {
    const bool is_plain = criteria.terms().empty() && sort.empty() && !page;
    Command command = is_plain ? Command{find_all_, {}} : sql_.find(criteria, sort, page);
    return execute(site, database_.core(), request_for(std::move(command), Expect::stream), &type_);
  });
}

Source UntypedRepository::find_one(Site site, const Criteria& criteria) const {
  return or_failing(site, [&] { return one_row(site, sql_.find(criteria, {}, Page{.size = 2}), type_); });
}

Source UntypedRepository::count(Site site, const Criteria& criteria) const {
  return or_failing(site, [&] {
    return one_row(site, criteria.terms().empty() ? Command{count_all_, {}} : sql_.count(criteria),
                   row_type<std::int64_t>);
  });
}

Source UntypedRepository::exists(Site site, const Criteria& criteria) const {
  return or_failing(site, [&] { return one_row(site, sql_.exists(criteria), row_type<bool>); });
}

Source UntypedRepository::delete_where(Site site, const Criteria& criteria) const {
  return or_failing(site, [&] { return rows_changed(site, sql_.remove(criteria)); });
}

Source UntypedRepository::save(Site site, std::span<Values> entities) const {
  if (entities.empty()) return empty_source(site);
  return or_failing(site, [&] {
    auto request = make_ref<Request>();
    request->expect = Expect::single;
    bool updates = false;
    for (Values& entity : entities) {
      const bool exists = has_id(entity);
      updates |= exists;
      request->commands.push_back(writing(exists ? update_ : insert_without_id_, std::move(entity)));
    }
    const CorePtr& core = database_.core();
    Source saved = gather(site, execute(site, core, std::move(request), &type_), {.least = entities.size()});
    // An update that finds no row is no failure to the engine, which would keep the rest.
    if (updates && entities.size() > 1) return gather(site, in_transaction(site, core, std::move(saved)), {});
    return saved;
  });
}

Source UntypedRepository::insert(Site site, Values entity) const {
  if (!has_id(entity)) return save(site, {&entity, 1});
  return or_failing(site, [&] {
    const Value id = entity[id_];
    Source inserted = one_row(site, writing(insert_with_id_, std::move(entity)), type_);
    const std::string_view advance_ids = database_.core()->driver->dialect().advance_ids;
    if (id.kind != Kind::integer || advance_ids.empty()) return inserted;
    // The ids advance first, so that no row is ever ahead of them.
    Mono<std::int64_t> advanced = database_.sql(std::string(advance_ids))
                                      .bind("table", sql_.quoted_table())
                                      .bind("column", sql_.unquoted_id())
                                      .bind("id", id.integer)
                                      .rows_updated();
    return continue_with(site, std::move(advanced).source(), [inserted](Item /*count*/) { return inserted; });
  });
}

Source UntypedRepository::update(Site site, Values entity) const {
  return or_failing(site, [&] { return one_row(site, writing(update_, std::move(entity)), type_); });
}

bool UntypedRepository::has_id(const Values& entity) const noexcept {
  const Value& id = entity[id_];
  if (type_.members[id_].is_nullable) return id.kind != Kind::null;
  if (id.kind == Kind::integer) return id.integer != 0;
  return (id.kind != Kind::text && id.kind != Kind::bytes) || !id.text.empty();
}

Command UntypedRepository::by_id(const Ref<const Statement>& statement, Value id) const {
  require_storable(id, type_.members[id_].name);
  Command command{statement, {}};
  command.values.push_back(std::move(id));
  return command;
}

Command UntypedRepository::writing(const Ref<const Statement>& statement, Values entity) const {
  Command command{statement, {}};
  command.values.reserve(entity.size());
  const auto take = [&](std::size_t member) {
    require_storable(entity[member], type_.members[member].name);
    command.values.push_back(std::move(entity[member]));
  };
  for (const std::size_t member : sql_.others()) take(member);
  if (statement.get() != insert_without_id_.get()) take(id_);
  return command;
}

Source UntypedRepository::one_row(Site site, Command command, const RowType& type, bool may_be_pipelined) const {
  Ref<Request> request = request_for(std::move(command), Expect::single);
  request->may_be_pipelined = may_be_pipelined;
  return gather(site, execute(site, database_.core(), std::move(request), &type), {.most = 1});
}

Source UntypedRepository::rows_changed(Site site, Command command) const {
  return execute(site, database_.core(), request_for(std::move(command), Expect::count), nullptr);
}

}  // namespace sluice::data::detail
