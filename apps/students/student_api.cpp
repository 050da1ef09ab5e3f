#include <students/student_api.hpp>

using namespace sluice;

namespace students {

// An empty optional is answered with 404, and a body that breaks its rules with 400.
RouterFunction student_api(const StudentRepository& repository) {
  using Id = Path<"id", int>;

  const auto list = [repository] { return flux::from_iterable(repository.find_all()); };
  const auto find = [repository](Id id) { return repository.find(*id); };
  const auto add = [repository](Body<StudentDetails> details) {
    const Student added = repository.add(*details);
    return ResponseEntity<Student>::created("/students/" + std::to_string(added.id), added);
  };
  const auto replace = [repository](Id id, Body<StudentDetails> details) { return repository.replace(*id, *details); };
  const auto remove = [repository](Id id) -> Mono<void> {
    if (repository.remove(*id)) return mono::empty();
    return mono::error(ResponseStatusException(404));
  };

  RouterFunction api;
  api.GET("/students", list).summary("List the students");
  api.POST("/students", add).summary("Add a student");
  api.GET("/students/{id}", find).summary("Read a student");
  api.PUT("/students/{id}", replace).summary("Replace a student's details");
  api.DELETE("/students/{id}", remove).summary("Remove a student");
  return api;
}

}  // namespace students
