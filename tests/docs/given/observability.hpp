// What the samples of observability.md take for granted.
struct Cache {
  bool is_warm() const;
};
extern const Cache cache;
extern const long id;
extern const std::string name;
