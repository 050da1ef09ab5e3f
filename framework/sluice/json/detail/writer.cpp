#include <sluice/json/detail/writer.hpp>

#include <string>

#include <sluice/json/errors.hpp>

namespace sluice::json::detail {

void throw_unnamed_enum(std::int64_t value, std::string_view sibling) {
  std::string message = "JSON has no name for the value ";
  message.append(std::to_string(value)).append(" of the enum that has \"").append(sibling);
  throw WriteError(message.append("\"; enumerators outside -128 to 255 must be listed in json::Mapping<E>::names"));
}

}  // namespace sluice::json::detail
