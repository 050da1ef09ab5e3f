#include <sluice/web/detail/settings/setting.hpp>

#include <sluice/http/text.hpp>

namespace sluice::detail {

const Setting* Setting::find(std::string_view key) const {
  const std::string wanted = plain_spelling(key);
  for (const Setting& member : members) {
    const std::string own = plain_spelling(member.name);
    if (wanted == own) return &member;
    if (wanted.starts_with(own + '.')) return member.find(std::string_view(wanted).substr(own.size() + 1));
  }
  return nullptr;
}

Setting* Setting::find(std::string_view key) { return const_cast<Setting*>(std::as_const(*this).find(key)); }

void Setting::add_help(std::span<const SettingHelp> lines) {
  for (const SettingHelp& line : lines) {
    Setting* member = find(line.name);
    if (member == nullptr)
      throw std::logic_error("there is help for " + http::in_quotes(line.name) + ", but no such setting");
    member->help = line.text;
  }
}

std::string plain_spelling(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (c != '-' && c != '_') plain += http::to_lower(c);
  }
  return plain;
}

}  // namespace sluice::detail
