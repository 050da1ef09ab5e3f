#pragma once

#include <sluice/web.hpp>

struct Student {
  int id;
  std::string name;
  std::string city;
};

sluice::RouterFunction routes();
