#include <sluice/web/detail/settings/loader.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/detail/settings/flags.hpp>
#include <sluice/web/detail/settings/names.hpp>
#include <sluice/web/detail/settings/setting_writer.hpp>

#include <algorithm>
#include <set>

namespace sluice::detail {
namespace {

constexpr std::string_view config_variable = "SLUICE_CONFIG";
constexpr const char* help_footer =
    "Each setting is also a YAML key (limits.max_body) and a variable (SLUICE_LIMITS_MAX_BODY).\n"
    "Flags override variables, which override the file.\n"
    "Sizes are written like 512KiB or 16MiB, and durations like 250ms, 30s or 1h30m.";

[[noreturn]] void refuse_name_clash(const std::string& name) {
  throw std::logic_error("two settings are called " + name + "; rename the app's own");
}

void merge_groups(Setting& group, const Setting& added) {
  for (const Setting& member : added.members) {
    Setting* existing = group.find(member.name);
    if (existing == nullptr) {
      group.members.push_back(member);
    } else if (existing->kind == Setting::Kind::group && member.kind == Setting::Kind::group) {
      merge_groups(*existing, member);
    } else {
      refuse_name_clash(member.name);
    }
  }
}

Setting merged_roots(const std::vector<SettingsTarget>& targets) {
  Setting root{.kind = Setting::Kind::group, .begin = [] {}};
  for (const SettingsTarget& target : targets) merge_groups(root, target.root);
  return root;
}

Flag flag_for(const NamedSetting& named) {
  const Setting& setting = *named.setting;
  std::string help = setting.help;
  if (!setting.initial.empty()) help += (help.empty() ? "[" : " [") + setting.initial + "]";
  const std::size_t dot = named.path.find('.');
  return {named.flag, setting.is_switch ? "" : setting.placeholder, help,
          dot == std::string::npos ? "Options" : "Options for " + named.path.substr(0, dot)};
}

class SettingsLoader {
 public:
  SettingsLoader(const std::vector<SettingsTarget>& targets, const SettingSources& sources)
      : targets_(targets), sources_(sources), root_(merged_roots(targets)) {
    std::set<std::string> taken = {std::string(config_variable), "SLUICE_HELP"};
    for (const NamedSetting& named : named_) {
      if (!taken.insert(named.variable).second) refuse_name_clash(named.variable);
      flags_.push_back(flag_for(named));
    }
    flags_.insert(flags_.begin(), {"--config", "PATH", "A YAML file of settings", "Options"});
  }

  SettingsReport load() && {
    CommandLine line;
    try {
      line = parse_command_line(respelt_arguments(), flags_, help_footer);
    } catch (const std::invalid_argument& failure) {
      return {.errors = {failure.what()}};
    }
    if (!line.help.empty()) return {.help = line.help};

    const std::string file = line.values[0].empty() ? variable(config_variable).value_or("") : line.values[0].back();
    if (!file.empty()) writer_.write_file(file);
    read_variables();
    read_flags(line);
    if (writer_.errors.empty()) check();
    return {.errors = std::move(writer_.errors), .warnings = unknown_variables()};
  }

 private:
  /// With each flag in its usual spelling, and `--name=` as two arguments, or CLI11 would take the next as its value.
  std::vector<std::string> respelt_arguments() const {
    std::vector<std::string> arguments;
    for (const std::string& argument : sources_.arguments) {
      const std::string name = argument.substr(0, argument.find('='));
      const std::string value = argument.substr(name.size());
      const auto flag = std::find_if(flags_.begin(), flags_.end(), [&](const Flag& each) {
        return name.starts_with("--") && plain_spelling(name) == plain_spelling(each.name);
      });
      if (flag == flags_.end()) {
        arguments.push_back(argument);
      } else if (value == "=") {
        arguments.insert(arguments.end(), {flag->name, ""});
      } else {
        arguments.push_back(flag->name + value);
      }
    }
    return arguments;
  }

  std::optional<std::string> variable(std::string_view name) const {
    for (std::string_view entry : sources_.environment) {
      if (http::take_until(entry, '=') != name) continue;
      // Left by a file of variables with Windows line ends.
      if (entry.ends_with('\r')) entry.remove_suffix(1);
      return std::string(entry);
    }
    return std::nullopt;
  }

  void read_variables() {
    for (const NamedSetting& named : named_) {
      const std::optional<std::string> text = variable(named.variable);
      // Deployment tools pass on a variable that was never set as an empty one.
      if (text && !text->empty()) writer_.write_texts(named.variable, *named.setting, named.path, {*text});
    }
  }

  void read_flags(const CommandLine& line) {
    std::vector<std::string> known = {"--help", flags_[0].name};
    for (std::size_t i = 0; i < named_.size(); ++i) {
      const std::vector<std::string>& texts = line.values[i + 1];
      if (!texts.empty()) writer_.write_texts(named_[i].flag, *named_[i].setting, named_[i].path, texts);
      known.push_back(named_[i].flag);
    }
    bool may_be_its_value = false;
    for (const std::string& argument : line.unexpected) {
      // What follows may be a secret, such as the password in a URL.
      const std::string name = argument.substr(0, argument.find_first_of("=: "));
      if (argument.starts_with('-')) {
        const bool lacks_equals =
            std::ranges::contains(known, name) && name != argument && argument[name.size()] != '=';
        const std::string advice =
            lacks_equals ? ": write " + name + "=value" : ": unknown flag" + suggestion(name, known);
        writer_.errors.push_back(name + advice);
      } else if (!may_be_its_value) {
        writer_.errors.push_back("unexpected argument " + http::in_quotes(name == argument ? name : name + "...") +
                                 "; write --name=value");
      }
      may_be_its_value = argument.starts_with('-') && name == argument;
    }
  }

  void check() {
    for (const SettingsTarget& target : targets_) {
      for (const FieldError& error : target.check()) writer_.refuse(error);
    }
  }

  /// Not errors, since one environment often serves several programs.
  std::vector<std::string> unknown_variables() const {
    std::vector<std::string> known = {std::string(config_variable)};
    for (const NamedSetting& named : named_) known.push_back(named.variable);
    std::vector<std::string> warnings;
    for (std::string_view entry : sources_.environment) {
      const std::string name(http::take_until(entry, '='));
      if (name.starts_with(variable_prefix) && !std::ranges::contains(known, name)) {
        warnings.push_back(name + ": unknown variable, ignored" + suggestion(name, known));
      }
    }
    return warnings;
  }

  const std::vector<SettingsTarget>& targets_;
  const SettingSources& sources_;
  const Setting root_;
  const std::vector<NamedSetting> named_ = name_settings(root_);
  /// `--config`, then one for each of `named_`.
  std::vector<Flag> flags_;
  SettingWriter writer_{root_};
};

}  // namespace

SettingsReport fill_settings(const std::vector<SettingsTarget>& targets, const SettingSources& sources) {
  return SettingsLoader(targets, sources).load();
}

}  // namespace sluice::detail
