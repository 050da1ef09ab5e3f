#pragma once

#include <sluice/data/database.hpp>
#include <sluice/data/detail/table_sql.hpp>

namespace sluice::data::detail {

/// All of a Repository that does not depend on its entity's type. An entity is a value for each of its members.
/// A request that cannot be made gives a source that fails.
class UntypedRepository {
 public:
  UntypedRepository(Database database, std::string_view table, const RowType& type, std::size_t id);

  Source find_by_id(Site site, Value id) const;
  Source exists_by_id(Site site, Value id) const;
  Source delete_by_id(Site site, Value id) const;

  Source find(Site site, const Criteria& criteria, const SortKeys& sort, std::optional<Page> page) const;
  Source find_one(Site site, const Criteria& criteria) const;
  Source count(Site site, const Criteria& criteria) const;
  Source exists(Site site, const Criteria& criteria) const;
  Source delete_where(Site site, const Criteria& criteria) const;

  Source save(Site site, std::span<Values> entities) const;
  Source insert(Site site, Values entity) const;
  Source update(Site site, Values entity) const;

 private:
  bool has_id(const Values& entity) const noexcept;
  Command by_id(const Ref<const Statement>& statement, Value id) const;
  Command writing(const Ref<const Statement>& statement, Values entity) const;
  Source one_row(Site site, Command command, const RowType& type, bool may_be_pipelined = false) const;
  Source rows_changed(Site site, Command command) const;

  const Database database_;
  const RowType& type_;
  const std::size_t id_;
  const TableSql sql_;
  const Ref<const Statement> find_all_ = sql_.find({}, {}, std::nullopt).statement;
  const Ref<const Statement> count_all_ = sql_.count({}).statement;
  const Ref<const Statement> find_by_id_ = sql_.find_by_id();
  const Ref<const Statement> exists_by_id_ = sql_.exists_by_id();
  const Ref<const Statement> delete_by_id_ = sql_.delete_by_id();
  const Ref<const Statement> update_ = sql_.update();
  const Ref<const Statement> insert_with_id_ = sql_.insert(true);
  const Ref<const Statement> insert_without_id_ = sql_.insert(false);
};

}  // namespace sluice::data::detail
