#pragma once

#include <sluice/data/detail/criteria.hpp>
#include <sluice/data/detail/dialect.hpp>
#include <sluice/data/detail/request.hpp>
#include <sluice/data/sort.hpp>

#include <optional>

namespace sluice::data::detail {

/// `OrderLine` and `orderLine` become `order_line`.
std::string snake_case(std::string_view name);

/// Writes the SQL for one table. Every name in it is quoted, and every value is a parameter.
class TableSql {
 public:
  /// `table` is as it would be written in SQL.
  TableSql(const Dialect& dialect, std::string_view table, std::span<const MemberInfo> members, std::size_t id);

  // Each of these takes the id. The writes take every other stored member first, and give the row back.
  Ref<const Statement> find_by_id() const;
  Ref<const Statement> exists_by_id() const;
  Ref<const Statement> delete_by_id() const;
  Ref<const Statement> update() const;
  Ref<const Statement> insert(bool takes_id) const;

  // These throw ValueError, or SqlError for a member that is not stored.
  Command find(const Criteria& criteria, const SortKeys& sort, std::optional<Page> page) const;
  Command count(const Criteria& criteria) const;
  Command exists(const Criteria& criteria) const;
  Command remove(const Criteria& criteria) const;

  const std::string& quoted_table() const noexcept { return table_; }
  std::string unquoted_id() const;
  /// The members that a write takes before the id.
  const std::vector<std::size_t>& others() const noexcept { return others_; }

 private:
  std::string parameter(std::size_t number) const;
  std::string where_id(std::size_t number) const;
  std::string where(const Criteria& criteria, Values& values) const;
  std::string write_term(const Term& term, Values& values) const;
  std::string order_by(const SortKeys& sort) const;
  const std::string& column(std::size_t member) const;
  std::string bytewise(std::size_t member) const;

  const Dialect& dialect_;
  const std::span<const MemberInfo> members_;
  const std::size_t id_;
  const std::string table_;
  /// One for each member, which is empty if it is not stored.
  std::vector<std::string> columns_;
  std::vector<std::size_t> others_;
  std::string all_columns_;
};

}  // namespace sluice::data::detail
