#include <support/browser.hpp>

#include <support/eventually.hpp>

#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace support {
namespace {

namespace json = sluice::json;

std::optional<std::string> find_chromium() {
  for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
    if (auto path = find_program(name)) return path;
  }
  return std::nullopt;
}

Process::Options chromium_options(const std::string& profile) {
  std::vector<std::string> command = {find_chromium().value(),
                                      "--headless",
                                      "--remote-debugging-pipe",
                                      "--user-data-dir=" + profile,
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--disable-dev-shm-usage",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--no-proxy-server",
                                      "--ignore-certificate-errors",
                                      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                                      "about:blank"};
  // Chromium refuses to start as root with its sandbox on.
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  return {.command = command, .variables = {"XDG_CONFIG_HOME=" + profile, "TMPDIR=" + profile}, .connected = {3, 4}};
}

std::string first_match(const std::string& selector) {
  return "document.querySelector(" + json::to_string(selector) + ")";
}

}  // namespace

bool Browser::is_available() {
  if (find_chromium()) return true;
  const char* ci = std::getenv("CI");
  if (ci != nullptr && *ci != '\0') throw std::runtime_error("CI is set, but there is no chromium on PATH");
  std::puts("Skipped: this test needs chromium on PATH.");
  return false;
}

Browser::Browser() : chromium_(chromium_options(profile_ / "")) {
  const json::Value tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"].as_string();
}

// SIGTERM lets Chromium end its own children before its profile is removed.
Browser::~Browser() {
  chromium_.signal(SIGTERM);
  try {
    chromium_.wait();
  } catch (const std::runtime_error& failure) {
    std::printf("Killing Chromium: %s\n", failure.what());
  }
}

void Browser::open(const std::string& url) {
  const json::Value outcome = call("Page.navigate", {{"url", url}});
  if (outcome.contains("errorText")) throw std::runtime_error(url + ": " + outcome["errorText"].as_string());
  wait_until("document.readyState === 'complete'");
}

json::Value Browser::evaluate(const std::string& expression) {
  const json::Value outcome =
      call("Runtime.evaluate", {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}});
  if (outcome.contains("exceptionDetails")) {
    throw std::runtime_error(expression + " threw " + json::to_string(outcome["result"]));
  }
  return outcome["result"]["value"];
}

void Browser::wait_until(const std::string& condition) {
  const std::string look_soon = "new Promise(go => setTimeout(go, 20)).then(() => Boolean(" + condition + "))";
  if (!eventually([&] { return evaluate(look_soon).as<bool>(); })) {
    throw std::runtime_error("still false after a minute: " + condition + "\nThe page says:\n" +
                             evaluate("document.body.innerText").as_string());
  }
}

std::string Browser::text(const std::string& selector) {
  return evaluate(first_match(selector) + ".textContent").as_string();
}

void Browser::click(const std::string& selector) {
  const json::Value box = evaluate(first_match(selector) + ".getBoundingClientRect().toJSON()");
  const double x = box["x"].as<double>() + box["width"].as<double>() / 2;
  const double y = box["y"].as<double>() + box["height"].as<double>() / 2;
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type}, {"x", x}, {"y", y}, {"button", "left"}, {"clickCount", 1}});
  }
}

json::Value Browser::call(const std::string& method, json::Object parameters) {
  json::Value request = json::Object{{"id", ++last_call_}, {"method", method}, {"params", std::move(parameters)}};
  if (!session_.empty()) request["sessionId"] = session_;
  chromium_.write(json::to_string(request) + '\0');
  while (const auto message = chromium_.read_until('\0')) {
    const json::Value reply = json::parse<json::Value>(*message).value();
    if (reply["id"] != request["id"]) continue;
    if (reply.contains("error")) throw std::runtime_error(method + " failed: " + json::to_string(reply["error"]));
    return reply["result"];
  }
  throw std::runtime_error("Chromium ended during " + method + ", with status " + std::to_string(chromium_.wait()));
}

}  // namespace support
