#include <doctest/doctest.h>
#include <fuzz/oracle.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

TEST_CASE("each fuzz target passes its seeds and past findings, and every beginning of them") {
  CHECK(!fuzz::Target::all().empty());
  for (const fuzz::Target& target : fuzz::Target::all()) {
    int seeds = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(SLUICE_TESTS_DIR "/fuzz/seeds/" + std::string(target.name))) {
      std::ifstream file(entry.path(), std::ios::binary);
      const std::string seed(std::istreambuf_iterator<char>(file), {});
      for (std::size_t size = 0; size <= seed.size(); ++size) {
        INFO("the first ", size, " bytes of ", entry.path().string());
        REQUIRE_NOTHROW(target.check(fuzz::view(fuzz::whole(seed.substr(0, size)).front())));
      }
      ++seeds;
    }
    CHECK(seeds > 0);
  }
}
