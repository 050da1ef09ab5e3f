#include <sluice/io/descriptor.hpp>

#include <sys/resource.h>
#include <unistd.h>

namespace sluice::io {
namespace {

rlimit open_file_limits() {
  rlimit limits{};
  getrlimit(RLIMIT_NOFILE, &limits);
  return limits;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::size_t descriptor_limit() { return open_file_limits().rlim_cur; }

void raise_descriptor_limit() {
  rlimit limits = open_file_limits();
  limits.rlim_cur = limits.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limits);
}

}  // namespace sluice::io
