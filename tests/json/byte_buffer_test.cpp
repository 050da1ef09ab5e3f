#include <cstdint>
#include <new>
#include <string>
#include <utility>

#include <doctest/doctest.h>

#include <sluice/json/byte_buffer.hpp>

using sluice::ByteBuffer;

static_assert(sizeof(ByteBuffer) == 3 * sizeof(void*));
static_assert(!std::is_copy_constructible_v<ByteBuffer>);

TEST_CASE("a buffer holds no storage until it is written to, or after release") {
  ByteBuffer buffer;
  buffer.append("");
  CHECK(buffer.capacity() == 0);
  buffer.append('x');
  buffer.clear();
  CHECK(buffer.empty());
  CHECK(buffer.capacity() > 0);
  buffer.release();
  CHECK(buffer.capacity() == 0);
}

TEST_CASE("a buffer keeps its bytes as it grows and moves") {
  ByteBuffer buffer;
  std::string expected;
  for (int i = 0; i < 5000; ++i) {
    buffer.append(std::to_string(i));
    expected += std::to_string(i);
  }
  ByteBuffer other;
  other.append("replaced");
  other = std::move(buffer);
  CHECK(other.view() == expected);
}

TEST_CASE("only committed bytes count, and truncate never lengthens") {
  ByteBuffer buffer;
  char* at = buffer.reserve(1000);
  CHECK(buffer.empty());
  buffer.commit(at + std::string_view("abcdef").copy(at, 6));
  buffer.truncate(4);
  buffer.truncate(5);
  CHECK(buffer.view() == "abcd");
}

TEST_CASE("a reservation that would overflow throws and leaves the buffer whole") {
  ByteBuffer buffer;
  buffer.append("abc");
  CHECK_THROWS_AS(buffer.reserve(SIZE_MAX - 1), std::bad_alloc);
  CHECK(buffer.view() == "abc");
}
