#pragma once

#include <string>

namespace students {

struct Student {
  int id;
  std::string name;
  std::string city;
};

}  // namespace students
