#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct HeaderField {
  std::string_view name;
  std::string_view value;
};

/// Header fields that are held elsewhere, in their order. Names match in any letter case; values are trimmed.
class HeaderView {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view lines) noexcept : rest_(lines) { ++*this; }

    const HeaderField& operator*() const noexcept { return field_; }
    Iterator& operator++() noexcept;
    bool operator==(const Iterator& other) const noexcept { return field_.name.data() == other.field_.name.data(); }

   private:
    std::string_view rest_;
    HeaderField field_;
  };

  /// `lines` is well formed: `name:value` and CRLF for each field.
  explicit HeaderView(std::string_view lines = {}) noexcept : lines_(lines) {}

  Iterator begin() const noexcept { return Iterator(lines_); }
  Iterator end() const noexcept { return Iterator({}); }

  /// The first value under this name.
  std::optional<std::string_view> find(std::string_view name) const noexcept;
  std::vector<std::string_view> all(std::string_view name) const;
  /// Every value under this name as one comma-separated list.
  std::string joined(std::string_view name) const;
  bool contains(std::string_view name) const noexcept { return find(name).has_value(); }

  std::string_view lines() const noexcept { return lines_; }

 private:
  std::string_view lines_;
};

/// Header fields to send, kept as they go on the wire.
class HttpHeaders {
 public:
  /// Throws std::invalid_argument if the name is no token, or the value has a line break or other control character.
  HttpHeaders& add(std::string_view name, std::string_view value);
  /// `add`, in place of any fields of that name.
  HttpHeaders& set(std::string_view name, std::string_view value);
  HttpHeaders& remove(std::string_view name);

  /// Valid until the next change.
  HeaderView view() const noexcept { return HeaderView(lines_); }

 private:
  std::string lines_;
};

}  // namespace sluice
