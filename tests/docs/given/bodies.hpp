// What the samples of bodies.md take for granted.
struct Reading {
  double celsius;
};
struct Profile {
  std::string name;
  std::vector<std::string> tags;
  std::size_t photo_size;
};
extern const ServerRequest request;
extern const std::string token;
