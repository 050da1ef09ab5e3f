#pragma once

#include "contract.hpp"

namespace contract {

inline constexpr const char* injected_message = "injected failure";
/// Every subscription is made under a Context with this key.
inline constexpr const char* context_key = "contract";

/// Counts the chances that something has to fail, and says yes to one of them.
struct Fault {
  bool strikes() noexcept { return chances++ == at; }
  bool struck() const noexcept { return at >= 0 && chances > at; }

  int at = -1;
  int chances = 0;
};

/// What one run's sources and callbacks are told to do, and what they saw.
struct World {
  void require(bool kept, const std::string& broken_rule) {
    if (!kept && violation.empty()) violation = broken_rule;
  }

  void require_context(const char* where) {
    if (!sluice::Context::current().contains(context_key)) require(false, std::string("Context lost in ") + where);
  }

  bool timed = false;
  bool is_shared = false;
  Fault source_fault;
  Fault callback_fault;
  bool may_only_log = false;
  int subscriptions = 0;
  int running_sources = 0;
  std::string violation;
};

}  // namespace contract
