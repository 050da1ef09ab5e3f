#pragma once

#include <sluice/data/detail/value.hpp>
#include <sluice/reactive/detail/ref.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace sluice::data::detail {

/// The most parameters that one statement may have, which is the lower of the engines' limits.
inline constexpr std::size_t max_parameters = 32766;

/// SQL in the engine's own dialect. Immutable, and shared between threads.
/// Two Statements may have the same text, so drivers look up what they have prepared by `hash` and `sql`.
struct Statement final : Counted {
  Statement(std::string text, std::string first_word);

  /// Has no NUL. Parameters are Dialect::placeholder and a number; each from 1 to the last appears at least once.
  /// Unless it is a script it is one statement, which does not begin or end a transaction. A `;` may follow.
  const std::string sql;
  /// The first keyword in lower case, such as `select`. A `with` may still write.
  const std::string verb;
  const std::size_t hash;
};

struct Command {
  Ref<const Statement> statement;
  /// One for each parameter. The kinds may differ from one run of a statement to the next.
  Values values;
};

/// What a Request's subscriber is sent.
enum class Expect {
  /// One std::int64_t: the rows that all the commands inserted, updated or deleted, leaving out those of triggers and
  /// cascades. Other statements count 0. Rows are thrown away.
  count,
  /// A Row for each of the first two rows of each command, in order; the rest are thrown away. As with `count`, nothing
  /// is emitted until all has succeeded and, outside a transaction, is committed and the connection given back.
  single,
  /// A Row for each row of the one command, in bounded memory however slowly they are requested.
  /// They are the rows as of the statement's start, whatever its own transaction writes meanwhile.
  stream,
  /// Only completion. The one command has no parameters and any number of statements. Only in a Transaction.
  script,
};

/// What one subscription runs. Immutable, and shared between threads.
struct Request final : Counted {
  /// At least one. Several are a batch: they run in order, all or nothing, and may be pipelined with each other.
  /// Those of a batch that give rows give the same columns.
  std::vector<Command, pool::Allocator<Command>> commands;
  Expect expect = Expect::stream;
  /// Marks a repository's read by id: one short `select`, with Expect::single. Outside a transaction it may share a
  /// connection with other such requests, provided that its failure or cancellation does not touch them.
  bool may_be_pipelined = false;
};

/// One that Sluice writes itself, which begins with its verb and a space.
Ref<const Statement> own_statement(std::string sql);
Ref<Request> request_for(Command command, Expect expect);

}  // namespace sluice::data::detail
