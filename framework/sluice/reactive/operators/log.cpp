#include <sluice/reactive/operators/log.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/reactive/operators/peek.hpp>

namespace sluice::detail {

Source log_signals(Site site, Source source, std::string name, std::string (*print)(Item)) {
  const auto write = [prefix = (name.empty() ? describe(site) : std::move(name)) + ": "](
                         const char* signal, const std::string& argument = {}) {
    logging::info(prefix + signal + "(" + argument + ")");
  };
  return peek(
      site, std::move(source),
      {.subscribe = [write] { write("onSubscribe"); },
       .request = [write](Demand count) { write("request", count == unbounded ? "unbounded" : std::to_string(count)); },
       .next = [write, print](Item item) { write("onNext", print(item)); },
       .error = [write](const Error& error) { write("onError", error.what()); },
       .complete = [write] { write("onComplete"); },
       .cancel = [write] { write("cancel"); }});
}

}  // namespace sluice::detail
