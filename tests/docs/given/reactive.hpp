// What the samples of reactive.md take for granted.
struct Order {
  int id;
};
struct Price {
  double amount;
};
struct Invoice {
  Price total;
};
std::string read_file();
Mono<Order> find_order(int id);
Mono<Price> price(const Order& order);
