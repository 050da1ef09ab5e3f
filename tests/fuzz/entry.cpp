#include <fuzz/oracle.hpp>

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz::Target::all().front().check({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
