#include <students/stream_handler.hpp>

using namespace sluice;

namespace students {

Flux<Student> StreamHandler::operator()(QueryParams<Pace> pace) const {
  return source(pace->count, std::chrono::milliseconds(pace->delay_ms));
}

}  // namespace students
