#pragma once

#include <sluice/redis/detail/link.hpp>
#include <sluice/web/hub/position.hpp>
#include <sluice/web/hub/settings.hpp>

namespace sluice::redis {

/// The text of history.lua.
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a literal
extern const std::string_view history_lua;

// Redis holds an epoch in hexadecimal, as an event's id does.
std::string epoch_text(std::uint64_t epoch);
std::uint64_t epoch_from(const Reply& text);
hubs::Position position_from(const Reply& epoch, const Reply& sequence);

/// Runs history.lua on one hub's keys. Each run tells Redis the furthest position that this process knows of, which
/// is how lost events come to light.
class HistoryScript {
 public:
  /// Gets the sequence of the history's last record and the operations' results. What it throws goes to OnFailure.
  using OnResults = detail::Function<void(std::uint64_t, const Reply&)>;
  using OnFailure = detail::Function<void(const Error&)>;

  explicit HistoryScript(const HubSettings& settings);

  const std::string& events_key() const noexcept { return keys_[1].bytes; }

  /// `operations` has four words for each. Runs keep their order only if each waits for the one before.
  void run(Link& link, Command operations, OnResults on_results, OnFailure on_failure);

  /// Redis has had a record at this position.
  void witness(hubs::Position position) noexcept;

 private:
  struct Run;

  void load(const std::shared_ptr<Run>& run);
  void evaluate(const std::shared_ptr<Run>& run);
  void conclude(const Run& run, const Outcome& outcome);

  Command keys_;
  Command bounds_;
  /// Empty until Redis has been given the script.
  std::string digest_;
  std::optional<hubs::Position> furthest_;
};

}  // namespace sluice::redis
