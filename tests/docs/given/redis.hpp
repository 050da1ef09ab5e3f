// What the samples of redis.md take for granted.
struct Student {
  int id;
  std::string name;
};
struct Price {
  double amount;
};
struct Message {
  std::string text;
};
extern const redis::Client cache;
