#pragma once

#include <sluice/http/body/decoder.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

/// Makes itself known to the fuzzer or the replay test that it is linked into.
struct Target {
  /// `check` throws if the code under test mishandles the input.
  Target(const char* target_name, void (*check_input)(std::string_view));
  static std::vector<Target>& all();

  const char* name;
  void (*check)(std::string_view input);
};

void require(bool holds, const char* promise);
void require_equal(std::string_view actual, std::string_view expected, const char* promise);

/// Each piece has an allocation of its own, so AddressSanitizer sees a read past its end or after its turn.
using Pieces = std::vector<std::vector<char>>;

Pieces whole(std::string_view input);
/// Cut at places, and with a coarseness, that the input itself decides.
Pieces scattered(std::string_view input);

inline std::string_view view(const std::vector<char>& piece) { return {piece.data(), piece.size()}; }

/// Every piece between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Text with its length before it, so that a run of these can be read only one way.
std::string counted(std::string_view text);

struct Decoding {
  /// The descriptions of the elements, joined.
  std::string elements;
  /// The status of the failure, or 0.
  int status = 0;
};

using Describe = std::function<std::string(sluice::detail::Item)>;

/// Requires that the decoder makes progress, fails only with 400 or 413, and never holds more than `most_held`.
Decoding decode(sluice::http::BodyDecoder& decoder, Pieces pieces, std::size_t most_held, const Describe& describe);

/// Decodes `input` whole and in pieces, each with a decoder made from `settings`, and requires the same result.
template <class Decoder, class... Settings>
Decoding decode_both_ways(std::string_view input, std::size_t most_held, const Describe& describe,
                          const Settings&... settings) {
  Decoder first(settings...);
  Decoder second(settings...);
  Decoding at_once = decode(first, whole(input), most_held, describe);
  const Decoding in_pieces = decode(second, scattered(input), most_held, describe);
  require_equal(in_pieces.elements, at_once.elements, "splitting the input changes no element");
  require(in_pieces.status == at_once.status, "splitting the input changes no failure");
  return at_once;
}

}  // namespace fuzz
