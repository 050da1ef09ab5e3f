#include <sluice/data/postgres/statement_cache.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/postgres/parameters.hpp>

#include <algorithm>

namespace sluice::data::postgres {
namespace {

bool accepts(const Prepared& prepared, const Values& values) noexcept {
  return std::equal(values.begin(), values.end(), prepared.parameter_types.begin(), prepared.parameter_types.end(),
                    [](const Value& value, Oid type) { return value.kind == Kind::null || type_of(value) == type; });
}

/// The server plans again after a change of schema, but holds on to the columns and the types that it inferred.
bool can_go_stale(const Prepared& prepared) noexcept {
  const std::vector<Oid>& types = prepared.parameter_types;
  return prepared.gives_rows || std::ranges::contains(types, oid::inferred);
}

}  // namespace

StatementCache::Choice StatementCache::choose(const Command& command, bool may_fail) {
  const Statement& statement = *command.statement;
  const auto found = current_.find(&statement);
  if (found == current_.end()) {
    if (is_any_of(statement.verb, {"select", "insert", "update", "delete", "merge", "with", "values", "table"})) {
      return prepare(command, nullptr);
    }
    // Anything but a cursor's statements may change the schema.
    if (!is_any_of(statement.verb, {"declare", "fetch", "close"})) begin_epoch();
    return {Use::unnamed};
  }
  Ref<Prepared> known = found->second;
  known->last_use = ++uses_;
  if (accepts(*known, command.values)) {
    if (may_fail || known->checked_in == epoch_ || !can_go_stale(*known)) {
      known->checked_in = epoch_;
      return {Use::by_name, std::move(known)};
    }
    // A new name pays only if it is used again.
    if (std::exchange(known->wanted_in, epoch_) != epoch_) return {Use::unnamed, std::move(known)};
  }
  retire(*known);
  return prepare(command, known.get());
}

StatementCache::Choice StatementCache::prepare(const Command& command, const Prepared* earlier) {
  // Nothing is freed during a transaction, however long it is.
  if (current_.size() + retired_.size() >= 2 * capacity) return {Use::unnamed};
  Ref<Prepared> prepared = make_ref<Prepared>();
  prepared->statement = command.statement;
  prepared->last_use = ++uses_;
  prepared->name = "sluice_" + std::to_string(uses_);
  prepared->checked_in = epoch_;
  for (std::size_t i = 0; i < command.values.size(); ++i) {
    // Keeping a NULL's earlier type lets rows with different gaps settle on one statement.
    const bool inherits = command.values[i].kind == Kind::null && earlier != nullptr;
    prepared->parameter_types.push_back(inherits ? earlier->parameter_types[i] : type_of(command.values[i]));
  }
  current_.emplace(command.statement.get(), prepared);
  return {Use::prepare_first, std::move(prepared)};
}

void StatementCache::retire(const Prepared& prepared) {
  const auto found = current_.find(prepared.statement.get());
  if (found == current_.end() || found->second.get() != &prepared) return;
  retired_.push_back(found->second);
  current_.erase(found);
}

void StatementCache::forget_all() noexcept {
  current_.clear();
  retired_.clear();
}

std::string StatementCache::take_surplus() {
  constexpr std::size_t worth_a_trip = 32;
  if (current_.size() > capacity) {
    std::vector<const Prepared*> all;
    all.reserve(current_.size());
    for (const auto& entry : current_) all.push_back(entry.second.get());
    const auto kept_end = all.begin() + (capacity - worth_a_trip);
    std::nth_element(all.begin(), kept_end, all.end(),
                     [](const Prepared* one, const Prepared* other) { return one->last_use > other->last_use; });
    std::for_each(kept_end, all.end(), [this](const Prepared* unwanted) { retire(*unwanted); });
  }
  std::string sql;
  if (retired_.size() < worth_a_trip) return sql;
  for (const Ref<Prepared>& prepared : std::exchange(retired_, {})) {
    if (prepared->is_on_server) sql += "DEALLOCATE " + prepared->name + ";";
  }
  return sql;
}

}  // namespace sluice::data::postgres
