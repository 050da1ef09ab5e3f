#include <sluice/reactive/error.hpp>

#include <sluice/reactive/logging.hpp>

namespace sluice {
namespace {

/// The Itanium C++ ABI rethrows the same object, so `caught` is valid as long as `owner`.
struct CaughtException final : detail::Thrown {
  explicit CaughtException(const std::exception* exception) : caught(exception) {}
  const std::exception* exception() const noexcept override { return caught; }
  [[noreturn]] void rethrow() const override { std::rethrow_exception(owner); }

  std::exception_ptr owner = std::current_exception();  // NOLINT(bugprone-throw-keyword-missing)
  const std::exception* caught;
};

}  // namespace

Error Error::current() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& exception) {
    return Error(detail::make_ref<CaughtException>(&exception));
  } catch (...) {
    return Error(detail::make_ref<CaughtException>(nullptr));
  }
}

detail::Ref<const detail::Thrown> Error::if_being_handled(const std::exception& exception) noexcept {
  if (!std::current_exception()) return {};
  Error handled = current();
  if (handled.thrown_->exception() != &exception) return {};
  return std::move(handled.thrown_);
}

const char* Error::what() const noexcept {
  const std::exception* exception = thrown_->exception();
  return exception != nullptr ? exception->what() : "an exception that is not a std::exception";
}

void Error::rethrow() const {
  thrown_->rethrow();
  std::terminate();
}

void detail::drop_error(const Error& error) noexcept {
  logging::error(std::string("unhandled error: ") + error.what());
}

}  // namespace sluice
