#include <sluice/web/detail/settings/flags.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace sluice::detail {

CommandLine parse_command_line(const std::vector<std::string>& arguments, const std::vector<Flag>& flags,
                               const std::string& footer) {
  CLI::App app("", arguments.empty() ? "" : arguments.front());
  app.allow_extras()->footer(footer)->get_formatter()->column_width(40);
  app.set_help_flag("-h,--help", "Show this and exit")->group(flags.front().section);
  std::vector<const CLI::Option*> options;
  options.reserve(flags.size());
  for (const Flag& flag : flags) {
    CLI::Option* option = flag.placeholder.empty() ? app.add_flag(flag.name) : app.add_option(flag.name);
    options.push_back(option->type_name(flag.placeholder)->description(flag.help)->group(flag.section)->take_all());
  }

  CommandLine line;
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - (arguments.empty() ? 0 : 1)));
  } catch (const CLI::CallForHelp&) {
    line.help = app.help();
  } catch (const CLI::ArgumentMismatch&) {
    // Any flag but the last takes the next argument, whatever that is.
    throw std::invalid_argument(arguments.back() + ": needs a value");
  } catch (const CLI::ParseError& failure) {
    throw std::invalid_argument(failure.what());
  }
  for (const CLI::Option* option : options) line.values.push_back(option->results());
  line.unexpected = app.remaining();
  return line;
}

}  // namespace sluice::detail
