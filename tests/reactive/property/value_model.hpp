#pragma once

#include "dice.hpp"

#include <sluice/reactive.hpp>

namespace property {

/// A random pipeline, with the result that plain code on a vector gives for it whatever the demand or timing.
struct Modelled {
  sluice::Flux<int> flux;
  std::vector<int> values;
  bool fails = false;
  std::string text;
};

Modelled random_pipeline(Dice& dice, int operators);

}  // namespace property
