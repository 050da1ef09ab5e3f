#include <data/behaviour/fixture.hpp>

#include <cxxabi.h>

namespace data_test {
namespace {

void replace_word(std::string& text, std::string_view word, std::string_view with) {
  if (const std::size_t at = text.find(word); at != std::string::npos) text.replace(at, word.size(), with);
}

std::string unqualified_type(const std::exception& error) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(typeid(error).name(), nullptr, nullptr, nullptr), std::free);
  const std::string whole = name.get();
  return whole.substr(whole.rfind(':') + 1);
}

}  // namespace

void define(const Database& db, std::string sql) {
  const bool is_sqlite = db.engine() == Engine::sqlite;
  replace_word(sql, "$ID", is_sqlite ? "INTEGER PRIMARY KEY" : "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY");
  replace_word(sql, "$BYTES", is_sqlite ? "BLOB" : "BYTEA");
  db.sql(std::move(sql)).then().block();
}

std::string numbers(Long count) {
  return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + std::to_string(count) + ") ";
}

std::string endless_query() { return numbers(1000) + "SELECT COUNT(*) FROM n a, n b, n c, n d"; }

Shop::Shop(const DatabaseSettings& chosen) : settings(chosen), db(chosen), items(db) {
  define(db,
         "CREATE TABLE item (id $ID, name TEXT NOT NULL UNIQUE, price DOUBLE PRECISION, "
         "stock INTEGER NOT NULL DEFAULT 0 CHECK (stock >= 0))");
}

void Shop::fill(Long rows) const {
  run(numbers(rows) + "INSERT INTO item (name, stock) SELECT 'item ' || i, i FROM n");
}

bool Shop::settles() const {
  return eventually([this] {
    const PoolStatistics pool = db.statistics();
    return pool.in_use == 0 && pool.waiting == 0;
  });
}

HeldTransaction::HeldTransaction(const Database& db, const Mono<void>& work) {
  const auto has_run = std::make_shared<std::atomic<bool>>(false);
  running_ = db.transaction(work.then(mono::from_runnable([has_run] { *has_run = true; })).then(mono::never<void>()))
                 .subscribe();
  REQUIRE(eventually([&] { return has_run->load(); }));
}

std::vector<std::unique_ptr<HeldTransaction>> take_all_connections(const Shop& shop) {
  std::vector<std::unique_ptr<HeldTransaction>> held(
      shop.db.engine() == Engine::sqlite ? 1 : shop.settings.max_connections);
  for (auto& transaction : held) transaction = std::make_unique<HeldTransaction>(shop.db, shop.db.ping());
  return held;
}

std::string names(const Flux<Item>& items) {
  const std::vector<Item> all = *items.collect_list().block();
  std::string list;
  for (const Item& item : all) list.append(list.empty() ? "" : ",").append(item.name);
  return list;
}

std::string failure_of(const Mono<void>& work) {
  try {
    work.block();
    return "no error";
  } catch (const std::exception& error) {
    return unqualified_type(error) + ": " + error.what();
  }
}

}  // namespace data_test
