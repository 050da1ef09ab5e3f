#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sluice::http {

/// In the standard alphabet, with padding.
std::string encode_base64(std::string_view bytes);

/// Takes the standard alphabet, with or without padding. Gives nothing for any other text.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace sluice::http
