#include <sluice/data.hpp>

#include "model.hpp"

namespace ways {

using namespace sluice;

namespace {

struct Delivery {
  int id;
  std::string name;
  double price;
  int stock;
};

template <class T>
auto first_rows(const data::Database& database, const std::string& table) {
  return [database, sql = "SELECT * FROM " + table + " WHERE place < :n ORDER BY place"](Count n) {
    return database.sql(sql).bind("n", *n).template all<T>();
  };
}

}  // namespace

RouterFunction stored_routes(const std::string& url) {
  const data::Database database(url);
  const data::Repository<Delivery> deliveries(database, "deliveries");
  return route()
      .GET("/notes", first_rows<Note>(database, "notes"))
      .GET("/accounts", first_rows<Account>(database, "accounts"))
      .POST("/deliveries",
            [deliveries](Body<std::vector<Delivery>> all) { return deliveries.save_all(*std::move(all)).count(); });
}

}  // namespace ways
