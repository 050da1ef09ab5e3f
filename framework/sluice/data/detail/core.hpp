#pragma once

#include <sluice/data/detail/driver.hpp>

#include <atomic>
#include <memory>
#include <string>

namespace sluice::data::detail {

struct RowType;
struct OpenTransaction;

/// What the copies of a Database, and all that is made from them, share.
struct Core {
  explicit Core(std::shared_ptr<Driver> opened);

  /// The one that the current Context has for this database, if any.
  std::shared_ptr<OpenTransaction> current_transaction() const;

  const std::shared_ptr<Driver> driver;
  const std::string transaction_key;
};

using CorePtr = std::shared_ptr<const Core>;

struct OpenTransaction {
  /// Belongs to the current worker.
  explicit OpenTransaction(CorePtr database);

  const CorePtr core;
  const std::shared_ptr<Transaction> session;
  const std::shared_ptr<Mailbox> home;
  /// Changed only on `home`.
  std::atomic<bool> takes_requests = true;
  /// Set when a transaction that joined this one did not complete.
  std::atomic<bool> must_roll_back = false;
};

/// Runs the request for each subscriber, in its transaction if it has one. `type` is null if no rows are expected.
Source execute(Site site, CorePtr core, Ref<const Request> request, const RowType* type);

/// Runs `body` in a transaction, which is the subscriber's if it has one. Elements pass at once.
Source in_transaction(Site site, CorePtr core, Source body);

struct Bounds {
  /// With fewer elements, it fails with RowNotFound.
  std::size_t least = 0;
  /// With more, it fails with TooManyElementsError.
  std::size_t most = SIZE_MAX;
};

/// Holds back all of `source`'s elements until it has completed.
Source gather(Site site, Source source, Bounds bounds);

}  // namespace sluice::data::detail
