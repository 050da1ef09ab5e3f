#pragma once

#include <sluice/reactive.hpp>

#include <string>

#include "trace.hpp"

namespace traces {

/// A value as the recordings print it.
template <class T>
std::string show(const T& value) {
  if constexpr (requires { typename T::mapped_type; }) {
    std::string text;
    for (const auto& [key, mapped] : value) text += (text.empty() ? "" : ", ") + show(key) + "=" + show(mapped);
    return "{" + text + "}";
  } else {
    return sluice::detail::print(value);
  }
}

/// A Mono or Flux of any element type.
struct Pipeline {
  template <class P>
  Pipeline(const P& pipeline)
      : source(pipeline.source()), show_item([](sluice::detail::Item item) {
          return show(item.as<sluice::detail::Element<typename P::value_type>>());
        }) {}

  sluice::detail::Source source;
  std::string (*show_item)(sluice::detail::Item);
};

/// Builds the pipeline at time 0, and acts out `script` on it for ten virtual seconds.
Outcome play(Pipeline (*build)(), const std::string& script);

/// Adds a line to the probe of the run that is under way.
void note(const std::string& text);

}  // namespace traces
