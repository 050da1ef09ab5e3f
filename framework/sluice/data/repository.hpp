#pragma once

#include <sluice/data/condition.hpp>
#include <sluice/data/detail/entity.hpp>
#include <sluice/data/detail/untyped_repository.hpp>

namespace sluice::data {

/// The rows of one table as plain structs; Table<T> says which. A cheap handle that is safe to share.
/// Each call takes part in its subscriber's transaction, if there is one.
template <class T>
class Repository {
  static_assert(json::PlainStruct<T>, "A repository's entity is a plain struct.");
  static constexpr std::size_t id_member = detail::find_id<T>();
  static_assert(id_member < json::member_count<T>,
                "A repository's entity needs a member called id, or an id declared in its data::Table.");
  using Where = detail::Where;

 public:
  using Id =
      typename detail::WithoutOptional<decltype(detail::type_at<id_member>(json::detail::FieldTypes<T>{}))>::type;

  explicit Repository(Database database, std::string_view table = detail::table_name<T>())
      : rows_(std::make_shared<const detail::UntypedRepository>(std::move(database), table, detail::row_type<T>,
                                                                id_member)) {}

  /// Empty if no row has it.
  Mono<T> find_by_id(const Id& id, Where where = Where::current()) const {
    return Mono<T>(rows_->find_by_id({"find_by_id", where}, detail::to_value(id)));
  }

  Mono<bool> exists_by_id(const Id& id, Where where = Where::current()) const {
    return Mono<bool>(rows_->exists_by_id({"exists_by_id", where}, detail::to_value(id)));
  }

  Flux<T> find_all(const Sort<T>& sort = {}, std::optional<Page> page = {}, Where where = Where::current()) const {
    return find({}, sort, page, where);
  }
  Flux<T> find_all(Page page, Where where = Where::current()) const { return find({}, {}, page, where); }

  Flux<T> find(const Condition<T>& condition, const Sort<T>& sort = {}, std::optional<Page> page = {},
               Where where = Where::current()) const {
    return Flux<T>(rows_->find({"find", where}, condition.criteria(), sort.keys(), page));
  }
  Flux<T> find(const Condition<T>& condition, Page page, Where where = Where::current()) const {
    return find(condition, {}, page, where);
  }

  /// The only match, or empty. Fails with TooManyElementsError if there are more.
  Mono<T> find_one(const Condition<T>& condition, Where where = Where::current()) const {
    return Mono<T>(rows_->find_one({"find_one", where}, condition.criteria()));
  }

  Mono<std::int64_t> count(const Condition<T>& condition = {}, Where where = Where::current()) const {
    return Mono<std::int64_t>(rows_->count({"count", where}, condition.criteria()));
  }

  Mono<bool> exists(const Condition<T>& condition, Where where = Where::current()) const {
    return Mono<bool>(rows_->exists({"exists", where}, condition.criteria()));
  }

  /// Inserts an entity whose id is 0 or empty, and updates any other, failing with RowNotFound if no row has its id.
  /// Gives the row as it was stored, with its generated id.
  Mono<T> save(const T& entity, Where where = Where::current()) const {
    detail::Values values = detail::entity_values(entity);
    return Mono<T>(rows_->save({"save", where}, {&values, 1}));
  }

  /// Saves all or none, and gives the rows in the same order.
  Flux<T> save_all(const std::vector<T>& entities, Where where = Where::current()) const {
    std::vector<detail::Values> values;
    values.reserve(entities.size());
    for (const T& entity : entities) values.push_back(detail::entity_values(entity));
    return Flux<T>(rows_->save({"save_all", where}, values));
  }

  /// Saves the entities as they come, in batches that are each all or none.
  template <std::same_as<Flux<T>> Entities>
  Flux<T> save_all(const Entities& entities, Where where = Where::current()) const {
    constexpr int batch_size = 256;
    return entities.buffer_timeout(batch_size, std::chrono::milliseconds(10))
        .concat_map([self = *this, where](const std::vector<T>& batch) { return self.save_all(batch, where); });
  }

  /// Adds a row, under the entity's own id if it has one. Never overwrites.
  Mono<T> insert(const T& entity, Where where = Where::current()) const {
    return Mono<T>(rows_->insert({"insert", where}, detail::entity_values(entity)));
  }

  /// Replaces the row with the entity's id. Empty if there is none.
  Mono<T> update(const T& entity, Where where = Where::current()) const {
    return Mono<T>(rows_->update({"update", where}, detail::entity_values(entity)));
  }

  /// Completes whether or not there was such a row.
  Mono<void> delete_by_id(const Id& id, Where where = Where::current()) const {
    return Mono<void>(rows_->delete_by_id({"delete_by_id", where}, detail::to_value(id)));
  }

  /// Gives how many rows were deleted.
  Mono<std::int64_t> delete_where(const Condition<T>& condition, Where where = Where::current()) const {
    return Mono<std::int64_t>(rows_->delete_where({"delete_where", where}, condition.criteria()));
  }

 private:
  std::shared_ptr<const detail::UntypedRepository> rows_;
};

}  // namespace sluice::data
