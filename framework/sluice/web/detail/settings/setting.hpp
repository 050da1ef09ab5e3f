#pragma once

#include <sluice/http/status.hpp>
#include <sluice/reactive/detail/function.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// A line of `--help`. A settings struct may list them as `static constexpr SettingHelp help[]`.
struct SettingHelp {
  /// The member's name; with dots, that of one further in.
  std::string_view name;
  std::string_view text;
};

namespace detail {

/// A settings struct, or any part of one, without its type.
struct Setting {
  enum class Kind { value, list, map, group };
  using Filler = Function<void(const Setting& element)>;

  /// The member of a group that `key` stands for, if any. Dots lead into inner groups.
  const Setting* find(std::string_view key) const;
  Setting* find(std::string_view key);
  /// Throws std::logic_error for a name that this group lacks.
  void add_help(std::span<const SettingHelp> lines);

  Kind kind = Kind::value;
  std::string name;
  std::string help;
  /// What `--help` shows for its type, as in `DURATION`.
  std::string placeholder;
  /// Its value before any source was read.
  std::string initial;
  /// Whether it is text, in which spaces count and which may be empty.
  bool is_text = false;
  bool is_switch = false;
  /// Whether it is a list of single values.
  bool has_plain_elements = false;

  /// For a value. Throws, saying what it expected.
  Function<void(std::string_view)> assign;
  /// For an optional: takes its value away.
  Function<void()> unset;
  /// For a list or a map: empties it. For a group: brings it into being, if it is optional.
  Function<void()> begin;
  /// For a list or a map: adds the element that `fill` sets.
  Function<void(std::string_view key, const Filler& fill)> add;
  /// For a group.
  std::vector<Setting> members;
};

/// A whole struct to be filled, and what is wrong with it afterwards.
struct SettingsTarget {
  Setting root;
  Function<std::vector<FieldError>()> check;
};

/// A name without its letter case, `-` and `_`, so that `max_body`, `max-body` and `maxBody` are one.
std::string plain_spelling(std::string_view name);

}  // namespace detail
}  // namespace sluice
