#include <sluice/data.hpp>
#include <sluice/web/server.hpp>

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <fstream>

using namespace sluice;

struct Item {
  std::int64_t id;
  std::string name;
};

struct Progress {
  std::int64_t rows_sent;
  std::int64_t resident_bytes;
};

namespace {

std::int64_t resident_bytes() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

// Serves the table `item` of the database at a URL. It prints its port, and runs until its input closes.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const data::Repository<Item> items{data::Database(argv[1])};
  static std::atomic<std::int64_t> rows_sent = 0;
  const auto first = [items](Query<"count", std::int64_t> count) {
    rows_sent = 0;
    return items.find_all(data::Page{.size = *count}).do_on_next([](const Item&) { ++rows_sent; });
  };
  const RouterFunction routes = route()
                                    .GET("/items", first)
                                    .POST("/items", [items](Body<std::string> name) { return items.save({0, *name}); })
                                    .GET("/progress", [] { return Progress{rows_sent, resident_bytes()}; });
  const Server server = Server::start(routes, {.port = 0, .threads = 2});
  std::printf("%d\n", server.port());
  std::fflush(stdout);
  std::getchar();
}
