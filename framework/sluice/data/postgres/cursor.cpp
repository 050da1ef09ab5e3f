#include <sluice/data/postgres/cursor.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/sql_scanner.hpp>

namespace sluice::data::postgres {

bool is_streamed_query(const Request& request) {
  if (request.expect != Expect::stream) return false;
  const Statement& statement = *request.commands.front().statement;
  if (statement.verb == "with") return !scan_sql(statement.sql, Engine::postgres).has_write;
  return is_any_of(statement.verb, {"select", "values", "table"});
}

bool suits_cursor(const Request& request) {
  return is_streamed_query(request) && !scan_sql(request.commands.front().statement->sql, Engine::postgres).has_lock;
}

Ref<const Request> Cursor::open(const Command& query, std::size_t rows) const {
  Ref<Request> request = make_ref<Request>();
  request->commands.push_back(
      {own_statement("declare " + name_ + " no scroll cursor for " + query.statement->sql), query.values});
  request->commands.push_back({fetch_statement(rows)});
  return request;
}

Ref<const Request> Cursor::fetch(std::size_t rows) const {
  return request_for({fetch_statement(rows)}, Expect::stream);
}

Ref<const Statement> Cursor::close() const { return own_statement("close " + name_); }

Ref<const Statement> Cursor::fetch_statement(std::size_t rows) const {
  return own_statement("fetch " + std::to_string(rows) + " from " + name_);
}

}  // namespace sluice::data::postgres
