#include <sluice/data.hpp>
#include <sluice/web.hpp>

using namespace sluice;

namespace {

struct Item {
  int id = 0;
  std::string name;
  double price = 0;
  int stock = 0;
};

struct Options {
  std::string database;
};

RouterFunction routes(const Options& options) {
  const data::Database database(options.database);
  const data::Repository<Item> items(database, "items");
  const data::Repository<Item> deliveries(database, "deliveries");
  return route()
      .GET("/items", [items] { return items.find_all(); })
      .GET("/items/{id}", [items](Path<"id", int> id) { return items.find_by_id(*id); })
      .POST("/deliveries", [deliveries](Body<Item> item) {
        return deliveries.save(*item).map([](const Item& saved) { return saved.name; });
      });
}

}  // namespace

int main(int argc, char** argv) { return serve(argc, argv, routes); }
