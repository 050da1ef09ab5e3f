#include <sluice/reactive/detail/printing.hpp>

#include <cxxabi.h>

#include <charconv>
#include <cstdlib>
#include <memory>
#include <sstream>

namespace sluice::detail {

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : type.name();
}

std::string print_number(double number) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

std::string print_to_stream(const void* value, void (*print)(std::ostream&, const void*)) {
  std::ostringstream out;
  print(out, value);
  return out.str();
}

}  // namespace sluice::detail
