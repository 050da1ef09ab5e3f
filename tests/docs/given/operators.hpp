// What the samples of operators.md take for granted.
struct Price {
  double amount;
};
Mono<Price> quote(const std::string& symbol);
extern const std::vector<std::string> symbols;
