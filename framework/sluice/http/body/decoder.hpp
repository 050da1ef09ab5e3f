#pragma once

#include <sluice/reactive/detail/item.hpp>
#include <sluice/reactive/detail/pool.hpp>
#include <sluice/reactive/error.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::http {

/// Turns a body's bytes into elements. Where the input was split changes neither the result nor the time it takes.
/// An element may point into the decoder or the input, and lasts until the next call.
class BodyDecoder : public detail::Pooled {
 public:
  using Decoded = std::optional<detail::Item>;

  /// Removes input up to the end of the next element. Nothing means that the input is used up, or that it has failed.
  virtual Decoded next(std::string_view& input) = 0;
  /// Called once, when the input has ended, for a last element.
  virtual Decoded finish() = 0;
  /// The bytes that it keeps of an unfinished element.
  virtual std::size_t held() const noexcept { return 0; }

  /// A ResponseStatusException, once the body is known to be bad.
  const std::optional<Error>& failure() const noexcept { return failure_; }

 protected:
  std::nullopt_t fail(int status, const std::string& reason);
  /// 413, as in `line 3 is larger than 100 bytes`.
  std::nullopt_t fail_as_too_large(const std::string& what, std::size_t limit);
  /// Takes on the failure, if any, of a decoder that this one uses.
  std::nullopt_t fail_if(const std::optional<Error>& failure) noexcept {
    failure_ = failure;
    return std::nullopt;
  }

 private:
  std::optional<Error> failure_;
};

/// Joins the pieces of one element, and copies nothing if there is only one.
class PieceJoiner {
 public:
  std::size_t size() const noexcept { return taken_ ? 0 : bytes_.size(); }
  void add(std::string_view piece);
  /// The whole element, which lasts until the next call.
  std::string_view end_with(std::string_view piece);

 private:
  void forget_taken() noexcept;

  std::string bytes_;
  bool taken_ = false;
};

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Error too_large(const std::string& what, std::size_t limit);

}  // namespace sluice::http
