#pragma once

#include <sluice/web/shared.hpp>
#include <students/student.hpp>

#include <map>
#include <optional>
#include <vector>

namespace students {

/// Students in memory. Copies share them, and can be used from any thread.
class StudentRepository {
 public:
  /// In order of id.
  std::vector<Student> find_all() const;
  std::optional<Student> find(int id) const;
  Student add(const StudentDetails& details) const;
  /// Nothing if there is no such student.
  std::optional<Student> replace(int id, const StudentDetails& details) const;
  /// Whether there was such a student.
  bool remove(int id) const;

 private:
  struct Table {
    std::map<int, Student> rows;
    int last_id = 0;
  };

  sluice::Shared<Table> table_;
};

}  // namespace students
