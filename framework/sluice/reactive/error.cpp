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

struct TrailedException final : detail::Thrown {
  TrailedException(const detail::Ref<const Thrown>& thrown, std::string passed)
      : original(*thrown->trail() == '\0' ? thrown : static_cast<const TrailedException&>(*thrown).original),
        steps(std::move(passed)) {}

  const std::exception* exception() const noexcept override { return original->exception(); }
  [[noreturn]] void rethrow() const override {
    original->rethrow();
    std::terminate();
  }
  const char* trail() const noexcept override { return steps.c_str(); }

  detail::Ref<const Thrown> original;
  std::string steps;
};

std::string list_messages(const std::vector<Error>& errors) {
  std::string text = std::to_string(errors.size()) + " errors";
  const char* separator = ": ";
  for (const Error& error : errors) text += std::exchange(separator, "; ") + error.describe();
  return text;
}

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

std::string Error::describe() const {
  const std::string trail = thrown_->trail();
  return trail.empty() ? what() : what() + (" [through " + trail + "]");
}

Error Error::after_passing(const std::string& step) const {
  // A recursive pipeline can be of any depth, and the steps nearest the cause say the most.
  constexpr std::size_t longest_trail = 4096;
  const std::string_view trail = thrown_->trail();
  // An operator that is made of several steps shows once.
  if (trail.size() > longest_trail || trail == step || trail.ends_with(" > " + step)) return *this;
  return Error(detail::make_ref<TrailedException>(thrown_, trail.empty() ? step : std::string(trail) + " > " + step));
}

Error Error::with_trail_of(const Error& other) const {
  const char* trail = other.thrown_->trail();
  return *trail == '\0' ? *this : Error(detail::make_ref<TrailedException>(thrown_, trail));
}

RetryExhaustedError::RetryExhaustedError(std::int64_t retries, Error cause)
    : runtime_error("gave up after " + std::to_string(retries) + (retries == 1 ? " retry: " : " retries: ") +
                    cause.what()),
      cause_(std::move(cause)) {}

CompositeError::CompositeError(std::vector<Error> errors)
    : runtime_error(list_messages(errors)), errors_(std::move(errors)) {}

void detail::ErrorList::add(Error error) {
  constexpr std::size_t most_errors = 256;
  if (errors_.size() == most_errors) return drop_error(error);
  errors_.push_back(std::move(error));
}

Error detail::ErrorList::combined() const { return errors_.size() == 1 ? errors_.front() : CompositeError(errors_); }

void detail::drop_error(const Error& error) noexcept { logging::error("unhandled error: " + error.describe()); }

}  // namespace sluice
