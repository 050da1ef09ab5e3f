#pragma once

#include <sluice/web.hpp>
#include <students/student_source.hpp>

namespace students {

/// The query of a stream: 30 students, one a second, unless it says otherwise.
struct Pace {
  int count = 30;
  int delay_ms = 1'000;

  static void rules(sluice::Rules<Pace>& check) {
    check(&Pace::count).range(1, 10'000);
    check(&Pace::delay_ms).range(0, 60'000);
  }
};

struct StreamHandler {
  sluice::Flux<Student> operator()(sluice::QueryParams<Pace> pace) const;

  StudentSource source;
};

}  // namespace students

template <>
struct sluice::json::Mapping<students::Pace> {
  static constexpr bool allow_defaults = true;
};
