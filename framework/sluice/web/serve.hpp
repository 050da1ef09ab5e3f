#pragma once

#include <sluice/web/application.hpp>
#include <sluice/web/load_settings.hpp>

namespace sluice {

/// Runs a server as the whole program, until SIGTERM or SIGINT, and returns `main`'s exit status.
/// The YAML file that `--config` names, then `SLUICE_` variables, then flags override `defaults`; `--help` lists them.
int serve(int argc, char** argv, const Application& application, ServerSettings defaults = {});

namespace detail {

template <class Result, class Parameter>
std::remove_cvref_t<Parameter> only_parameter(Result (*)(Parameter));
template <class Result, class Class, class Parameter>
std::remove_cvref_t<Parameter> only_parameter(Result (Class::*)(Parameter) const);
template <class F>
auto only_parameter(F) -> decltype(only_parameter(&F::operator()));

int serve_with(int argc, char** argv, const Function<SettingsTarget()>& app_settings,
               const Function<Application()>& make_application, ServerSettings settings);

}  // namespace detail

/// The same, for an app with settings of its own. `make(settings)` gets its struct, filled from the same sources,
/// and returns routes or an Application. If it throws, that is logged and the status is 1.
template <class F>
  requires(!std::is_convertible_v<F, Application>)
int serve(int argc, char** argv, F make, ServerSettings defaults = {}) {
  static_assert(
      requires { detail::only_parameter(make); },
      "serve needs routes, or a function that takes one settings struct, by its type's name, and returns routes");
  decltype(detail::only_parameter(make)) settings{};
  return detail::serve_with(
      argc, argv, [&] { return detail::settings_target(settings); }, [&]() -> Application { return make(settings); },
      std::move(defaults));
}

}  // namespace sluice
