#pragma once

#include <sluice/reactive/error.hpp>

#include <stdexcept>
#include <string>
#include <utility>

namespace sluice::data {

/// No connection or lock came free in time, so the statement did nothing. Also a time-out set on the server.
using sluice::TimeoutError;

/// Base of the other errors of this layer, and the type of an engine's errors that have no narrower one.
struct DatabaseError : std::runtime_error {
  explicit DatabaseError(const std::string& message, std::string engine_code = {})
      : std::runtime_error(message), code(std::move(engine_code)) {}

  /// PostgreSQL's SQLSTATE or SQLite's extended result code. Empty if the error is Sluice's own.
  std::string code;
};

/// The SQL is malformed, names something that does not exist, or does not agree with the values bound to it.
struct SqlError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// A value cannot be stored.
struct ValueError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// A row does not fit the type that was asked for. The message names the column.
struct MappingError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// A write broke a constraint. NOT NULL and CHECK have no narrower type.
struct ConstraintViolation : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// A primary key or a unique index already has the value.
struct UniqueViolation : ConstraintViolation {
  using ConstraintViolation::ConstraintViolation;
};

struct ForeignKeyViolation : ConstraintViolation {
  using ConstraintViolation::ConstraintViolation;
};

/// `save` was given an id that no row has.
struct RowNotFound : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The transaction cannot go on or commit, because something in it failed or it has already ended.
struct TransactionError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The engine rolled back because of a deadlock or a serialisation failure. It is safe to try again.
struct ConflictError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The database could not be reached or opened, so nothing was sent.
struct ConnectionError : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The connection ended after something was sent, so a write may or may not have been committed.
struct ConnectionLost : ConnectionError {
  using ConnectionError::ConnectionError;
};

/// The schema scripts do not agree with each other, or with the database's record of them.
struct MigrationError : DatabaseError {
  using DatabaseError::DatabaseError;
};

}  // namespace sluice::data
