#include <sluice/data/postgres/failure.hpp>

namespace sluice::data::postgres {
namespace {

std::string_view error_field(const PGresult& failure, int name) noexcept {
  const char* text = PQresultErrorField(&failure, name);
  return text != nullptr ? text : "";
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text.substr(0, text.find_last_not_of('\n') + 1)) {
    if (byte != '\t') line += byte == '\n' ? ' ' : byte;
  }
  return line;
}

}  // namespace

Error to_error(const PGresult& failure) {
  const std::string code(error_field(failure, PG_DIAG_SQLSTATE));
  // Only libpq's own errors have no code.
  if (code.empty()) return ConnectionLost("lost PostgreSQL: " + on_one_line(PQresultErrorMessage(&failure)));
  const std::string message(error_field(failure, PG_DIAG_MESSAGE_PRIMARY));
  if (error_field(failure, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") {
    return ConnectionLost("lost PostgreSQL: " + message, code);
  }
  if (code == "23505") return UniqueViolation(message, code);
  if (code == "23503") return ForeignKeyViolation(message, code);
  if (code == "40001" || code == "40P01") return ConflictError(message, code);
  if (code == "57014" || code == "55P03") return TimeoutError(message);
  if (code == "42P18" || code == "42P08") {
    return SqlError(message + "; give it a type where it first appears, as in :name::text", code);
  }
  if (code.starts_with("22")) return ValueError(message, code);
  if (code.starts_with("23")) return ConstraintViolation(message, code);
  if (code.starts_with("42")) return SqlError(message, code);
  return DatabaseError(message, code);
}

bool suggests_stale_statement(const PGresult& failure) noexcept {
  const std::string_view code = error_field(failure, PG_DIAG_SQLSTATE);
  const std::string_view context = error_field(failure, PG_DIAG_CONTEXT);
  // A value does not fit the type that was inferred for it, which the column may no longer have.
  if (context.starts_with("unnamed portal parameter")) return true;
  // Any other context is that of a trigger or function, so the statement had begun.
  if (!context.empty()) return false;
  const std::string_view origin = error_field(failure, PG_DIAG_SOURCE_FUNCTION);
  return origin == "RevalidateCachedQuery" || origin == "FetchPreparedStatement" ||
         (code.starts_with("42") && !error_field(failure, PG_DIAG_STATEMENT_POSITION).empty());
}

std::string last_message(const PGconn* connection) { return on_one_line(PQerrorMessage(connection)); }

}  // namespace sluice::data::postgres
