#include <students/student_source.hpp>

using namespace sluice;

namespace students {

Flux<Student> generate_students(int count, Duration delay) {
  return flux::range(1, count).delay_elements(delay).map(
      [](int id) { return Student{id, "name" + std::to_string(id), "city" + std::to_string(id)}; });
}

}  // namespace students
