#pragma once

#include <sluice/web/detail/settings/setting.hpp>
#include <sluice/web/detail/settings/value_text.hpp>

// Turns a struct into a Setting, through the json layer's reflection.
namespace sluice::detail {

/// Gives a place to write to. Any optional on the way there comes into being only when this is called.
template <class T>
using Reach = Function<T&()>;

template <class T>
Setting describe_setting(const Reach<T>& reach, const T& initial);

template <class T>
Setting describe_setting(T& target) {
  return describe_setting<T>([&target]() -> T& { return target; }, target);
}

template <class T>
Setting describe_value(const Reach<T>& reach, const T& initial) {
  return {.placeholder = setting_placeholder<T>(),
          .initial = show_setting(initial),
          .is_text = TextSetting<T>,
          .is_switch = std::is_same_v<T, bool>,
          .assign = [reach](std::string_view text) { reach() = read_setting<T>(text); }};
}

template <class T>
Setting describe_optional(const Reach<std::optional<T>>& reach, const std::optional<T>& initial) {
  Setting setting =
      describe_setting<T>([reach]() -> T& { return reach() ? *reach() : reach().emplace(); }, initial.value_or(T{}));
  if (!initial) setting.initial.clear();
  setting.unset = [reach] { reach().reset(); };
  return setting;
}

template <class T>
Setting describe_list(const Reach<T>& reach, const T& initial) {
  using Item = typename T::value_type;
  Setting setting{.kind = Setting::Kind::list, .placeholder = "YAML", .begin = [reach] { reach().clear(); }};
  if constexpr (ValueSetting<Item>) {
    setting.has_plain_elements = true;
    setting.placeholder = setting_placeholder<Item>() + ",...";
    for (const Item& item : initial) setting.initial.append(setting.initial.empty() ? "" : ",") += show_setting(item);
  }
  setting.add = [reach](std::string_view /*key*/, const Setting::Filler& fill) {
    Item item{};
    fill(describe_setting(item));
    reach().insert(reach().end(), std::move(item));
  };
  return setting;
}

template <class T>
Setting describe_map(const Reach<T>& reach) {
  return {.kind = Setting::Kind::map,
          .placeholder = "YAML",
          .begin = [reach] { reach().clear(); },
          .add =
              [reach](std::string_view key, const Setting::Filler& fill) {
                fill(describe_setting(reach()[read_setting<typename T::key_type>(key)]));
              }};
}

template <std::size_t I, class T>
auto& field_at(T& record) {
  return *json::apply_fields(record, [](auto&... members) {
    const json::detail::Pack<decltype(&members)...> addresses{{{&members}...}};
    return json::detail::item_at<I>(addresses);
  });
}

template <std::size_t I, class T>
void describe_member(Setting& group, const Reach<T>& reach, const T& initial) {
  if constexpr (!json::fields<T>[I].ignored) {
    using Member = std::remove_cvref_t<decltype(field_at<I>(initial))>;
    group.members.push_back(
        describe_setting<Member>([reach]() -> Member& { return field_at<I>(reach()); }, field_at<I>(initial)));
    group.members.back().name = json::fields<T>[I].name;
  }
}

template <class T, std::size_t... I>
Setting describe_group(const Reach<T>& reach, [[maybe_unused]] const T& initial, std::index_sequence<I...> /*fields*/) {
  Setting group{.kind = Setting::Kind::group, .begin = [reach] { reach(); }};
  (describe_member<I>(group, reach, initial), ...);
  if constexpr (requires { std::span<const SettingHelp>(T::help); }) group.add_help(T::help);
  return group;
}

template <class T>
Setting describe_setting(const Reach<T>& reach, const T& initial) {
  if constexpr (ValueSetting<T>) {
    return describe_value(reach, initial);
  } else if constexpr (is_instance_of<T, std::optional>) {
    return describe_optional(reach, initial);
  } else if constexpr (requires { typename T::mapped_type; }) {
    return describe_map(reach);
  } else if constexpr (requires(T& list) { list.insert(list.end(), *list.begin()); }) {
    return describe_list(reach, initial);
  } else if constexpr (json::Record<T> && !json::detail::Iterable<T>) {
    return describe_group(reach, initial, std::make_index_sequence<json::fields<T>.size()>{});
  } else {
    static_assert(false,
                  "a setting must be a string, number, bool, enum, duration, path or plain struct, or an optional, "
                  "vector or map of those");
    return {};
  }
}

}  // namespace sluice::detail
