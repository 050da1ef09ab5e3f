#include <sluice/data/detail/table_sql.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/named_sql.hpp>
#include <sluice/data/errors.hpp>

namespace sluice::data::detail {
namespace {

/// Quotes each part of a dotted name. A part that had no quotes goes to lower case, as PostgreSQL would take it.
std::string quoted_name(std::string_view name) {
  std::string text = "\"";
  bool in_quotes = false;
  char previous = '\0';
  for (const char c : trimmed(name)) {
    if (c == '"') {
      if (!in_quotes && previous == '"') text += "\"\"";
      in_quotes = !in_quotes;
    } else if (c == '.' && !in_quotes) {
      text += "\".\"";
    } else {
      text += in_quotes ? c : to_lower(c);
    }
    previous = c;
  }
  return text + '"';
}

void add_to_list(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

}  // namespace

std::string snake_case(std::string_view name) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string words;
  for (std::size_t i = 0; i != name.size(); ++i) {
    const bool starts_word = i > 0 && is_upper(name[i]) && name[i - 1] != '_' &&
                             (!is_upper(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if (starts_word) words += '_';
    words += to_lower(name[i]);
  }
  return words;
}

TableSql::TableSql(const Dialect& dialect, std::string_view table, std::span<const MemberInfo> members, std::size_t id)
    : dialect_(dialect), members_(members), id_(id), table_(quoted_name(table)), columns_(members.size()) {
  for (std::size_t i = 0; i != members.size(); ++i) {
    const json::Field& declared = members[i].declared;
    if (declared.ignored) continue;
    columns_[i] = quoted_name(declared.name.empty() ? snake_case(members[i].name) : std::string(declared.name));
    add_to_list(all_columns_, columns_[i]);
    if (i != id) others_.push_back(i);
  }
}

Ref<const Statement> TableSql::find_by_id() const {
  return own_statement("SELECT " + all_columns_ + " FROM " + table_ + where_id(1));
}

Ref<const Statement> TableSql::exists_by_id() const {
  return own_statement("SELECT EXISTS (SELECT 1 FROM " + table_ + where_id(1) + ")");
}

Ref<const Statement> TableSql::delete_by_id() const { return own_statement("DELETE FROM " + table_ + where_id(1)); }

Ref<const Statement> TableSql::update() const {
  std::string changes;
  for (std::size_t i = 0; i != others_.size(); ++i) add_to_list(changes, column(others_[i]) + " = " + parameter(i + 1));
  // A row that is only its id has nothing to change, and a generated id cannot be assigned even to itself.
  if (changes.empty()) return find_by_id();
  return own_statement("UPDATE " + table_ + " SET " + changes + where_id(others_.size() + 1) + " RETURNING " +
                       all_columns_);
}

Ref<const Statement> TableSql::insert(bool takes_id) const {
  std::string names;
  std::string values;
  for (std::size_t i = 0; i != others_.size() + (takes_id ? 1 : 0); ++i) {
    add_to_list(names, column(i < others_.size() ? others_[i] : id_));
    add_to_list(values, parameter(i + 1));
  }
  // Without this, PostgreSQL refuses a value for a column that is GENERATED ALWAYS.
  const char* overriding = takes_id && dialect_.engine == Engine::postgres ? " OVERRIDING SYSTEM VALUE" : "";
  const std::string row =
      names.empty() ? " DEFAULT VALUES" : " (" + names + ")" + overriding + " VALUES (" + values + ")";
  return own_statement("INSERT INTO " + table_ + row + " RETURNING " + all_columns_);
}

Command TableSql::find(const Criteria& criteria, const SortKeys& sort, std::optional<Page> page) const {
  Values values;
  std::string sql = "SELECT " + all_columns_ + " FROM " + table_ + where(criteria, values) + order_by(sort);
  if (page) {
    std::int64_t skipped = 0;
    if (page->number < 0 || page->size < 1 || __builtin_mul_overflow(page->number, page->size, &skipped)) {
      throw ValueError("page: expected a number from 0 and a size from 1, whose product fits 63 bits");
    }
    sql += " LIMIT " + parameter(values.size() + 1) + " OFFSET " + parameter(values.size() + 2);
    values.push_back(to_value(page->size));
    values.push_back(to_value(skipped));
    require_few_enough(values.size());
  }
  return {own_statement(std::move(sql)), std::move(values)};
}

Command TableSql::count(const Criteria& criteria) const {
  Command command;
  command.statement = own_statement("SELECT COUNT(*) FROM " + table_ + where(criteria, command.values));
  return command;
}

Command TableSql::exists(const Criteria& criteria) const {
  Command command;
  command.statement = own_statement("SELECT EXISTS (SELECT 1 FROM " + table_ + where(criteria, command.values) + ")");
  return command;
}

Command TableSql::remove(const Criteria& criteria) const {
  Command command;
  command.statement = own_statement("DELETE FROM " + table_ + where(criteria, command.values));
  return command;
}

std::string TableSql::unquoted_id() const { return column(id_).substr(1, column(id_).size() - 2); }

std::string TableSql::parameter(std::size_t number) const { return dialect_.placeholder + std::to_string(number); }

std::string TableSql::where_id(std::size_t number) const { return " WHERE " + column(id_) + " = " + parameter(number); }

std::string TableSql::where(const Criteria& criteria, Values& values) const {
  std::string sql = criteria.terms().empty() ? "" : " WHERE ";
  for (const Term& term : criteria.terms()) sql += write_term(term, values);
  return sql;
}

std::string TableSql::write_term(const Term& term, Values& values) const {
  require_few_enough(values.size() + term.values.size());
  std::string placeholders;
  for (const Value& value : term.values) {
    require_storable(value, members_[term.member].name);
    values.push_back(value);
    add_to_list(placeholders, parameter(values.size()));
  }
  std::string sql;
  std::string_view rest = term.pattern;
  for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}');
    const std::string_view part = rest.substr(open + 1, close - open - 1);
    sql += rest.substr(0, open);
    sql += part == "values"     ? placeholders
           : part == "column"   ? column(term.member)
           : part == "bytewise" ? bytewise(term.member)
                                : std::string(dialect_.position);
    rest.remove_prefix(close + 1);
  }
  return sql.append(rest);
}

std::string TableSql::order_by(const SortKeys& sort) const {
  std::string keys;
  std::vector<bool> is_used(members_.size());
  const auto add = [&](SortKey key) {
    // Nothing is left to order after the id, which is unique.
    if (is_used[key.member] || is_used[id_]) return;
    is_used[key.member] = true;
    add_to_list(keys, bytewise(key.member) + (key.is_descending ? " DESC" : ""));
    if (members_[key.member].is_nullable && key.member != id_)
      keys += key.is_descending ? " NULLS FIRST" : " NULLS LAST";
  };
  for (const SortKey& key : sort) add(key);
  add({id_, false});
  return " ORDER BY " + keys;
}

const std::string& TableSql::column(std::size_t member) const {
  if (columns_[member].empty()) throw SqlError(std::string(members_[member].name) + " is ignored, so it has no column");
  return columns_[member];
}

std::string TableSql::bytewise(std::size_t member) const {
  if (members_[member].kind != Kind::text) return column(member);
  std::string expression(dialect_.bytewise);
  return expression.replace(expression.find("{}"), 2, column(member));
}

}  // namespace sluice::data::detail
