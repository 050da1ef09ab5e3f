#pragma once

#include <sluice/data/sqlite/connection.hpp>

namespace sluice::data::sqlite {

/// Runs each statement in the open transaction, and fails at one that would commit it.
///
/// SQLite ignores `PRAGMA foreign_keys = OFF` in a transaction, so a script that rebuilds a table would lose the rows
/// that refer to it. Here that holds until the script ends, when the keys are checked.
void run_script(Connection& connection, const std::string& script);

}  // namespace sluice::data::sqlite
