#pragma once

#include <soak/site.hpp>

namespace soak {

/// What one client does, from connecting to leaving. It throws if the server does wrong.
struct Visit {
  const char* name;
  void (*make)(const Site& site, Dice& dice);
};

/// Well-behaved clients. One of them asks for /files/content, which must hold `content(0, largest_content)`.
extern const std::vector<Visit> orderly_visits;
/// Clients that stall for a moment, reset or half-close.
extern const std::vector<Visit> rude_visits;
/// Clients that stall until a time-out ends them.
extern const std::vector<Visit> overlong_visits;

}  // namespace soak
