#include "check.hpp"

#include <set>

namespace traces {
namespace {

std::set<std::string>& enrolled() {
  static std::set<std::string> ids;
  return ids;
}

}  // namespace

bool enrol(const char* id) { return enrolled().insert(id).second; }

void check(const std::string& id, Pipeline (*build)()) {
  const Trace& trace = recorded().at(id);
  const Outcome& expected = differences().contains(id) ? differences().at(id).outcome : trace.outcome;
  const Outcome actual = play(build, trace.script);
  CHECK(show(actual.signals) == show(expected.signals));
  CHECK(show(actual.probe) == show(expected.probe));
  CHECK(show(actual.dropped) == show(expected.dropped));
}

TEST_CASE("every recorded trace has a pipeline") {
  for (const auto& entry : recorded()) CHECK_MESSAGE(enrolled().contains(entry.first), entry.first);
}

TEST_CASE("each difference from Reactor is a real one, and is a quirk of Reactor's or a stated departure") {
  std::size_t departures = 0;
  for (const auto& entry : differences()) {
    INFO(entry.first);
    const Trace& reactor = recorded().at(entry.first);
    const bool departs = !entry.second.departure.empty();
    CHECK_FALSE(entry.second.outcome == reactor.outcome);
    CHECK((departs || !reactor.quirk.empty()));
    if (departs) ++departures;
  }
  const std::size_t matches = enrolled().size() - differences().size();
  const std::size_t quirks = differences().size() - departures;
  MESSAGE(matches, " traces match Reactor, ", quirks, " differ by a quirk of Reactor's, and ", departures,
          " by a departure");
}

}  // namespace traces
