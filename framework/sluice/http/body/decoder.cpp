#include <sluice/http/body/decoder.hpp>

#include <sluice/http/status.hpp>

namespace sluice::http {

Error too_large(const std::string& what, std::size_t limit) {
  return ResponseStatusException(413, what + " is larger than " + std::to_string(limit) + " bytes");
}

std::nullopt_t BodyDecoder::fail(int status, const std::string& reason) {
  failure_ = ResponseStatusException(status, reason);
  return std::nullopt;
}

std::nullopt_t BodyDecoder::fail_as_too_large(const std::string& what, std::size_t limit) {
  failure_ = too_large(what, limit);
  return std::nullopt;
}

void PieceJoiner::add(std::string_view piece) {
  forget_taken();
  bytes_.append(piece);
}

std::string_view PieceJoiner::end_with(std::string_view piece) {
  forget_taken();
  if (bytes_.empty()) return piece;
  taken_ = true;
  return bytes_.append(piece);
}

void PieceJoiner::forget_taken() noexcept {
  if (std::exchange(taken_, false)) std::string().swap(bytes_);
}

}  // namespace sluice::http
