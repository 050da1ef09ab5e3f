#include <doctest/doctest.h>
#include <sluice/redis/detail/protocol.hpp>

TEST_CASE("a reply that nests deeply is read, or else the reason is given") {
  sluice::redis::ReplyReader reader;
  for (int level = 0; level < 12; ++level) reader.feed("*1\r\n");
  reader.feed(":7\r\n");
  if (!reader.next()) CHECK(std::string(reader.failure()).contains("nests arrays"));

  reader = {};
  reader.feed("HTTP/1.1 400 Bad Request\r\n");
  CHECK_FALSE(reader.next());
  CHECK(std::string(reader.failure()) == "it does not speak the Redis protocol");
}

TEST_CASE("dropping the buffer of a large reply loses nothing of the next") {
  const std::string large(std::size_t{2} << 20, 'x');
  const std::string next = "*2\r\n:1\r\n:2\r\n";
  for (std::size_t early = 0; early <= next.size(); ++early) {
    sluice::redis::ReplyReader reader;
    reader.feed('$' + std::to_string(large.size()) + "\r\n" + large + "\r\n" + next.substr(0, early));
    CHECK((reader.next().value().as_string() == large));
    reader.feed(next.substr(early));
    CHECK(reader.next().value()[1].as_integer() == 2);
  }
}
