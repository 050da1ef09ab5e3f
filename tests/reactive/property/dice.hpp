#pragma once

#include <random>

namespace property {

/// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(engine_() % static_cast<unsigned>(highest - lowest + 1));
  }

  bool one_in(int chances) { return between(1, chances) == 1; }

  template <class T, std::size_t Size>
  const T& among(const T (&choices)[Size]) {
    return choices[engine_() % Size];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace property
