#pragma once

#include <sluice/json.hpp>
#include <support/process.hpp>
#include <support/scratch_folder.hpp>

namespace support {

/// One tab of a headless Chromium, driven through the DevTools protocol. It can reach only this machine.
/// Any call throws std::runtime_error if it fails or takes a minute.
class Browser {
 public:
  /// Whether PATH has Chromium. If not, this says that the test is skipped or, when CI is set, throws.
  static bool is_available();

  Browser();
  ~Browser();

  /// Returns once the page has loaded.
  void open(const std::string& url);
  /// The value of a JavaScript expression, awaited if it is a promise.
  sluice::json::Value evaluate(const std::string& expression);
  void wait_until(const std::string& condition);
  /// The text of the first element that matches.
  std::string text(const std::string& selector);
  /// Presses the mouse on the first element that matches, so one that is disabled or covered gets nothing.
  void click(const std::string& selector);

 private:
  sluice::json::Value call(const std::string& method, sluice::json::Object parameters = {});

  ScratchFolder profile_;
  Process chromium_;
  std::string session_;
  int last_call_ = 0;
};

}  // namespace support
