#pragma once

#include <sluice/data/postgres/exchange.hpp>

namespace sluice::data::postgres {

/// Whether the request's rows can be read bit by bit. Those of a write are gathered, so that it is never left half
/// done, with its locks held, by a subscriber that is slow or leaves.
bool is_streamed_query(const Request& request);
/// The same, inside a transaction. A cursor that locks its rows skips those that the transaction changes meanwhile.
bool suits_cursor(const Request& request);

/// The statements that read a query's rows in batches inside a transaction.
class Cursor {
 public:
  /// `number` is unique in the transaction.
  explicit Cursor(std::size_t number) : name_("sluice_cursor_" + std::to_string(number)) {}

  /// Declares it and fetches the first rows.
  Ref<const Request> open(const Command& query, std::size_t rows) const;
  Ref<const Request> fetch(std::size_t rows) const;
  Ref<const Statement> close() const;

 private:
  Ref<const Statement> fetch_statement(std::size_t rows) const;

  std::string name_;
};

}  // namespace sluice::data::postgres
