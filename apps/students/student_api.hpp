#pragma once

#include <sluice/web.hpp>
#include <students/student_repository.hpp>

namespace students {

/// The routes that list, read, add, replace and remove students.
sluice::RouterFunction student_api(const StudentRepository& repository);

}  // namespace students
