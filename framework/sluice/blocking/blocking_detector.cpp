#include <sluice/test/blocking_detector.hpp>

#include <sluice/blocking/interposers.hpp>

#include <pthread.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace sluice::test {
namespace {

struct Findings {
  std::vector<std::string> allowed;
  /// Each as in `read on sluice-single`, once, in the order first seen.
  std::vector<std::string> calls;
};

struct Detectors {
  std::mutex mutex;
  std::map<const BlockingDetector*, Findings> findings;
};

Detectors& detectors() {
  // Never destroyed: a worker may be noting a call while statics are being torn down.
  static auto* const shared = new Detectors;
  return *shared;
}

void note_blocking_call(const char* call) {
  char thread[16] = "";
  pthread_getname_np(pthread_self(), thread, sizeof thread);
  const std::string description = std::string(call) + " on " + thread;
  const auto has = [](const auto& texts, const auto& text) { return std::count(texts.begin(), texts.end(), text) > 0; };
  const std::lock_guard lock(detectors().mutex);
  for (auto& [detector, found] : detectors().findings) {
    if (!has(found.allowed, call) && !has(found.calls, description)) found.calls.push_back(description);
  }
}

void throw_if_any(const std::vector<std::string>& calls, std::source_location where) {
  if (calls.empty()) return;
  std::string list;
  for (const std::string& call : calls) list.append(list.empty() ? "" : ", ").append(call);
  throw AssertionError(where, "blocking call on a thread that other work shares: " + list +
                                  "; move it with subscribe_on(bounded_elastic()), or mark it with AllowBlocking");
}

}  // namespace

BlockingDetector::BlockingDetector(std::vector<std::string> allowed, std::source_location where) : made_at_(where) {
  const std::lock_guard lock(detectors().mutex);
  detectors().findings[this].allowed = std::move(allowed);
  detail::observe_blocking_calls(note_blocking_call);
}

BlockingDetector::~BlockingDetector() noexcept(false) {
  const std::lock_guard lock(detectors().mutex);
  const auto own = detectors().findings.extract(this);
  if (detectors().findings.empty()) detail::observe_blocking_calls(nullptr);
  if (std::uncaught_exceptions() == exceptions_at_start_) throw_if_any(own.mapped().calls, made_at_);
}

void BlockingDetector::verify(std::source_location where) {
  const std::lock_guard lock(detectors().mutex);
  throw_if_any(std::exchange(detectors().findings[this].calls, {}), where);
}

}  // namespace sluice::test
