#pragma once

#include <sluice/reactive.hpp>
#include <students/student.hpp>

#include <functional>

namespace students {

/// Gives `count` students, each `delay` after the one before.
using StudentSource = std::function<sluice::Flux<Student>(int count, sluice::Duration delay)>;

/// Makes them up, standing in for a slow database or upstream service.
sluice::Flux<Student> generate_students(int count, sluice::Duration delay);

}  // namespace students
