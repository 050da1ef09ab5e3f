#pragma once

#include <sluice/data/postgres/rows.hpp>

#include <unordered_map>

namespace sluice::data::postgres {

/// A statement that one connection has prepared under a name.
struct Prepared final : Counted {
  Ref<const Statement> statement;
  std::string name;
  std::vector<Oid> parameter_types;
  Shape shape;
  bool is_on_server = false;
  /// Assumed until it has run.
  bool gives_rows = true;
  /// Learnt only from a run by name, since the server holds a name to the types that it first gave.
  bool asks_for_binary = false;
  /// The last epochs in which it was known to fit the schema, and in which it was wanted.
  std::uint64_t checked_in = 0;
  std::uint64_t wanted_in = 0;
  std::uint64_t last_use = 0;
};

/// One connection's prepared statements.
///
/// A change of schema can leave one stale, and it then fails before it runs. Where that failure would undo earlier
/// work, a statement is used by name only if it is known to fit: if it has run in this epoch, which is a stretch of
/// one transaction whose locks keep the schema still.
class StatementCache {
 public:
  static constexpr std::size_t capacity = 256;

  enum class Use { by_name, prepare_first, unnamed };

  struct Choice {
    Use use;
    /// May be null if it is to run unnamed.
    Ref<Prepared> prepared;
  };

  /// `may_fail` says that the command can be tried again if its statement proves stale.
  Choice choose(const Command& command, bool may_fail);
  void begin_epoch() noexcept { ++epoch_; }
  void retire(const Prepared& prepared);
  /// The server has dropped them all.
  void forget_all() noexcept;

  /// SQL that frees the retired and the least recently used, once there are enough to be worth a round trip.
  std::string take_surplus();

 private:
  struct ByText {
    std::size_t operator()(const Statement* statement) const noexcept { return statement->hash; }
    bool operator()(const Statement* one, const Statement* other) const noexcept {
      return one == other || one->sql == other->sql;
    }
  };

  Choice prepare(const Command& command, const Prepared* earlier);

  std::unordered_map<const Statement*, Ref<Prepared>, ByText, ByText> current_;
  std::vector<Ref<Prepared>> retired_;
  std::uint64_t epoch_ = 1;
  std::uint64_t uses_ = 0;
};

}  // namespace sluice::data::postgres
