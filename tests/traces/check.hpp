#pragma once

#include <doctest/doctest.h>

#include "vocabulary.hpp"

/// Makes the recorded trace `id` a test of the Mono or Flux that follows.
#define TRACE(id, ...)                                                                 \
  [[maybe_unused]] static const bool DOCTEST_ANONYMOUS(enrolled_) = traces::enrol(id); \
  TEST_CASE(id) {                                                                      \
    traces::check(id, []() -> traces::Pipeline { return __VA_ARGS__; });               \
  }

namespace traces {

bool enrol(const char* id);

/// Plays the trace's script, and expects what Reactor did unless data/differences.jsonl says otherwise.
void check(const std::string& id, Pipeline (*build)());

}  // namespace traces
