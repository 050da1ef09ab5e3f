#include <sluice/web/application.hpp>

#include <stdexcept>

namespace sluice {

Application::Application(RouterFunction routes) : routes_(std::move(routes)) {}

Application& Application::add(detail::PeriodicTask task) {
  if (task.period <= Duration::zero()) throw std::invalid_argument("a periodic task's period must be more than zero");
  tasks_.push_back(std::move(task));
  return *this;
}

}  // namespace sluice
