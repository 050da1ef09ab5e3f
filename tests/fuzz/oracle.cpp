#include <fuzz/oracle.hpp>

#include <sluice/http/status.hpp>

#include <stdexcept>

namespace fuzz {

Target::Target(const char* target_name, void (*check_input)(std::string_view)) : name(target_name), check(check_input) {
  all().push_back(*this);
}

std::vector<Target>& Target::all() {
  static std::vector<Target> targets;
  return targets;
}

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("broken: ") + promise);
}

void require_equal(std::string_view actual, std::string_view expected, const char* promise) {
  if (actual == expected) return;
  const auto printable = [](std::string_view text) {
    std::string shown;
    for (const char c : text) shown += c >= ' ' && c <= '~' ? std::string{c} : '<' + std::to_string(c & 0xff) + '>';
    return shown;
  };
  require(false, (promise + ("\n  actual: " + printable(actual)) + "\nexpected: " + printable(expected)).c_str());
}

Pieces whole(std::string_view input) { return {{input.begin(), input.end()}}; }

Pieces scattered(std::string_view input) {
  std::size_t dice = std::hash<std::string_view>()(input);
  const std::size_t longest = std::size_t{1} << (dice % 7);
  Pieces pieces;
  while (!input.empty()) {
    dice = dice * 6364136223846793005U + 1442695040888963407U;
    const std::string_view piece = input.substr(0, 1 + (dice >> 33) % longest);
    pieces.emplace_back(piece.begin(), piece.end());
    input.remove_prefix(piece.size());
  }
  return pieces;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::string counted(std::string_view text) { return std::to_string(text.size()).append(":").append(text); }

Decoding decode(sluice::http::BodyDecoder& decoder, Pieces pieces, std::size_t most_held, const Describe& describe) {
  Decoding result;
  for (std::vector<char>& slot : pieces) {
    const std::vector<char> piece = std::move(slot);
    for (std::string_view rest = view(piece); !rest.empty() && !decoder.failure();) {
      const sluice::http::BodyDecoder::Decoded element = decoder.next(rest);
      if (element) result.elements += describe(*element);
      if (decoder.failure()) break;
      require(element || rest.empty(), "a decoder gives nothing only when its input is used up");
      require(decoder.held() <= most_held, "a decoder holds no more than its limit");
    }
  }
  if (!decoder.failure()) {
    if (const sluice::http::BodyDecoder::Decoded element = decoder.finish()) result.elements += describe(*element);
  }
  if (decoder.failure()) {
    result.status = decoder.failure()->as<sluice::ResponseStatusException>()->status;
    require(result.status == 400 || result.status == 413, "a bad body is the client's fault");
  }
  return result;
}

}  // namespace fuzz
