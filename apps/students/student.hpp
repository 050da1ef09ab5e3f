#pragma once

#include <sluice/web/rules.hpp>

#include <string>

namespace students {

struct Student {
  int id;
  std::string name;
  std::string city;
};

/// What a client sends to add or change a student. The id is the server's to give.
struct StudentDetails {
  std::string name;
  std::string city;

  static void rules(sluice::Rules<StudentDetails>& check) {
    check(&StudentDetails::name).not_blank().max_length(80);
    check(&StudentDetails::city).not_blank().max_length(80);
  }
};

}  // namespace students
