#pragma once

#include <map>
#include <string>
#include <vector>

namespace traces {

using Lines = std::vector<std::string>;

/// What a run of a pipeline showed. Each line starts with its virtual time in milliseconds.
struct Outcome {
  Lines signals;
  Lines probe;
  Lines dropped;

  bool operator==(const Outcome&) const = default;
};

/// One line of a file in data/, whose README gives the format.
struct Trace {
  std::string script;
  Outcome outcome;
  std::string quirk;
  std::string departure;
};

using Traces = std::map<std::string, Trace>;

/// What Reactor did, by id.
const Traces& recorded();
/// What Sluice does instead, for the ids where that is meant to differ.
const Traces& differences();

}  // namespace traces
