// What the samples of hot-streams.md take for granted.
struct Price {
  double amount;
};
extern Price price;
