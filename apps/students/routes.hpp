#pragma once

#include <sluice/web.hpp>
#include <students/student_source.hpp>

namespace students {

sluice::RouterFunction routes(const StudentSource& source = generate_students);

}  // namespace students
