#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sluice {

/// An absolute http or https URL, ready to send: the host is in lower case, and there is no default port or fragment.
class Url {
 public:
  /// Escapes what a path or query may not hold. Throws std::invalid_argument for any other fault.
  explicit Url(std::string_view text);

  /// Whether the text starts with a scheme and `://`.
  static bool is_absolute(std::string_view text) noexcept;

  /// Where a link or a Location header leads from here.
  Url resolve(std::string_view reference) const;
  /// This URL with `rest` added to its path, one slash between them, and any query of `rest` added to its query.
  Url append(std::string_view rest) const;

  const std::string& text() const noexcept { return text_; }
  bool is_secure() const noexcept { return text_[4] == 's'; }
  /// As in `https://example.com:8443`.
  std::string_view origin() const noexcept { return std::string_view(text_).substr(0, target_start_); }
  /// As in `example.com:8443`.
  std::string_view authority() const noexcept { return origin().substr(is_secure() ? 8 : 7); }
  /// An IPv6 address has no brackets.
  std::string_view host() const noexcept;
  std::uint16_t port() const noexcept { return port_; }
  /// The path and query, encoded.
  std::string_view target() const noexcept { return std::string_view(text_).substr(target_start_); }
  std::string_view path() const noexcept { return target().substr(0, target().find('?')); }

 private:
  Url() = default;

  /// Returns false if it is not one.
  bool set_origin(std::string_view origin);

  std::string text_;
  std::uint32_t target_start_ = 0;
  std::uint16_t port_ = 0;
};

}  // namespace sluice
