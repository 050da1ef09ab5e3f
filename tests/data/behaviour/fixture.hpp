#pragma once

#include <doctest/doctest.h>
#include <data/behaviour/engine.hpp>
#include <sluice/data.hpp>
#include <sluice/test.hpp>
#include <support/eventually.hpp>

// Tests in the suite "several connections" do not hold for a SQLite database in memory, which has one.
namespace data_test {

using namespace sluice;
using namespace sluice::data;
using namespace std::chrono_literals;
using sluice::test::StepVerifier;
using support::eventually;
using Long = std::int64_t;

struct Item {
  Long id = 0;
  std::string name;
  std::optional<double> price;
  int stock = 0;

  bool operator==(const Item&) const = default;
};

/// Runs a statement in which `$ID` stands for a generated key, and `$BYTES` for the type of bytes.
void define(const Database& db, std::string sql);

/// A `WITH` clause for the table `n`, whose column `i` counts from 1.
std::string numbers(Long count);
/// A query that would run for hours before it gave its one row.
std::string endless_query();

/// A new database with the table `item`, whose names are unique and whose stock cannot be negative.
struct Shop {
  explicit Shop(const DatabaseSettings& chosen = fresh_database());

  void run(const std::string& sql) const { db.sql(sql).then().block(); }
  Long number(const std::string& sql) const { return *db.sql(sql).one<Long>().block(); }
  Long count() const { return *items.count().block(); }
  Mono<Item> add(std::string name) const { return items.save({.name = std::move(name)}); }
  /// Adds `item 1` and so on, each with its number as its stock.
  void fill(Long rows) const;
  /// Waits until no connection is in use, and nothing waits for one.
  bool settles() const;

  const DatabaseSettings settings;
  const Database db;
  const Repository<Item> items;
};

/// A transaction that has run `work`, and stays open until this is destroyed, when it rolls back.
class HeldTransaction {
 public:
  HeldTransaction(const Database& db, const Mono<void>& work);
  HeldTransaction(const HeldTransaction&) = delete;
  ~HeldTransaction() { running_.dispose(); }

 private:
  Disposable running_;
};

/// Enough open transactions that another must wait.
std::vector<std::unique_ptr<HeldTransaction>> take_all_connections(const Shop& shop);

/// Their names, with a comma between each two.
std::string names(const Flux<Item>& items);

/// The error's type and message, as in `SqlError: no such table`, or `no error`.
std::string failure_of(const Mono<void>& work);

/// Equal to any failure of this type whose message has this text.
struct Failure {
  std::string type;
  std::string text = {};

  friend bool operator==(const std::string& actual, const Failure& expected) {
    return actual.starts_with(expected.type + ":") && actual.contains(expected.text);
  }
};

template <class Work>
std::string failure(const Work& work) {
  return failure_of(work.then());
}

inline doctest::String toString(const Failure& failure) { return (failure.type + ": *" + failure.text + "*").c_str(); }

}  // namespace data_test
