#pragma once

#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/libpq.hpp>

namespace sluice::data::postgres {

/// The typed error for a failed result. The server's detail is left out, because it quotes the row's values.
Error to_error(const PGresult& failure);

/// Whether a prepared statement failed before it ran, in a way that preparing it again may cure.
bool suggests_stale_statement(const PGresult& failure) noexcept;

/// libpq's last message, on one line.
std::string last_message(const PGconn* connection);

}  // namespace sluice::data::postgres
