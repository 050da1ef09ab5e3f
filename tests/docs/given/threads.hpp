// What the samples of threads.md take for granted.
struct Rates {
  double euro;
};
DataBuffer render_thumbnail(const std::string& name);
Mono<Rates> fetch_rates();
extern const RouterFunction routes;
