#include "value_model.hpp"

#include <algorithm>
#include <numeric>

namespace property {
namespace {

using namespace sluice;
using namespace std::chrono_literals;
using Values = std::vector<int>;

/// An operator being added, with a number from 1 to 5 for it to use.
struct Edit {
  Modelled& it;
  Flux<int> in;
  Values old;
  int k;
  Dice& dice;

  int size() const { return static_cast<int>(old.size()); }

  void set(Flux<int> flux, Values values) const {
    it.flux = std::move(flux);
    it.values = std::move(values);
  }

  void keep(Flux<int> flux) const { it.flux = std::move(flux); }

  Values slice(int from, int to) const {
    from = std::clamp(from, 0, size());
    return {old.begin() + from, old.begin() + std::clamp(to, from, size())};
  }

  /// The first `count`, after which the source's own end no longer matters.
  void cut(Flux<int> flux, int count) const {
    set(std::move(flux), slice(0, count));
    it.fails = it.fails && count > size();
  }

  int position_of_multiple() const {
    return static_cast<int>(std::find_if(old.begin(), old.end(), [this](int n) { return n % k == 0; }) - old.begin());
  }

  /// What `emit(values, element, index, k)` adds for each element.
  Values each(void (*emit)(Values&, int, int, int)) const {
    Values values;
    for (int i = 0; i < size(); ++i) emit(values, old[i], i, k);
    return values;
  }

  Modelled other() const {
    Modelled made = random_pipeline(dice, dice.between(0, 2));
    it.text += "{" + made.text + "}";
    return made;
  }

  void append(Flux<int> flux, const Modelled& next, bool is_reached) const {
    keep(std::move(flux));
    if (!is_reached) return;
    it.values.insert(it.values.end(), next.values.begin(), next.values.end());
    it.fails = next.fails;
  }
};

int sum_of(const Values& values) { return std::accumulate(values.begin(), values.end(), 0) % 1000; }
int mix(int a, int b) { return (a * 3 + b) % 1000; }
auto is_multiple_of(int k) {
  return [k](int n) { return n % k == 0; };
}

/// Up to three numbers, at once or spread over time.
Flux<int> inner_of(int n) {
  const Flux<int> inner = flux::range(n, n % 4);
  return n % 3 == 0 ? inner.delay_elements(Duration(n % 7)) : inner;
}

Values inner_values(int n) {
  Values values(static_cast<std::size_t>(n % 4));
  std::iota(values.begin(), values.end(), n);
  return values;
}

void add_inner(Values& out, int n, int /*index*/, int /*k*/) {
  for (const int value : inner_values(n)) out.push_back(value);
}

struct Operation {
  const char* name;
  void (*apply)(const Edit&);
};

// clang-format off
constexpr Operation on_any_source[] = {
  {"map", [](const Edit& e) { e.set(e.in.map([k = e.k](int n) { return mix(n, k); }), e.each([](Values& out, int n, int, int k) { out.push_back(mix(n, k)); })); }},
  {"throwing map", [](const Edit& e) {
    e.set(e.in.map([k = e.k](int n) { return n % k != 0 ? n : throw Error("failed"); }), e.slice(0, e.position_of_multiple()));
    e.it.fails = e.it.fails || e.position_of_multiple() < e.size();
  }},
  {"filter", [](const Edit& e) { e.set(e.in.filter(is_multiple_of(e.k)), e.each([](Values& out, int n, int, int k) { if (n % k == 0) out.push_back(n); })); }},
  {"take", [](const Edit& e) { e.cut(e.in.take(e.k + 2), e.k + 2); }},
  {"skip", [](const Edit& e) { e.set(e.in.skip(e.k), e.slice(e.k, e.size())); }},
  {"collect_list", [](const Edit& e) { e.set(e.in.collect_list().map(sum_of).flux(), e.it.fails ? Values{} : Values{sum_of(e.old)}); }},
  {"default_if_empty", [](const Edit& e) { e.set(e.in.default_if_empty(e.k), e.old.empty() && !e.it.fails ? Values{e.k} : e.old); }},
  {"switch_if_empty", [](const Edit& e) { const Modelled next = e.other(); e.append(e.in.switch_if_empty(next.flux), next, e.old.empty() && !e.it.fails); }},
  {"on_error_resume", [](const Edit& e) { const Modelled next = e.other(); e.append(e.in.on_error_resume([flux = next.flux](const Error&) { return flux; }), next, e.it.fails); }},
  {"defer", [](const Edit& e) { e.keep(flux::defer([in = e.in] { return in; })); }},
  {"context_write", [](const Edit& e) { e.keep(e.in.context_write(Context().put("k", e.k))); }},
  {"subscribe_on", [](const Edit& e) { e.keep(e.in.subscribe_on(parallel())); }},
  {"publish_on", [](const Edit& e) { e.keep(e.in.publish_on(parallel(), e.k)); }},
  {"from a Publisher", [](const Edit& e) { e.keep(flux::from(e.in.to_publisher())); }},
};

/// These let an error overtake elements that they hold, so what a failing source gives depends on demand.
constexpr Operation on_completing_source[] = {
  {"delay_elements", [](const Edit& e) { e.keep(e.in.delay_elements(Duration(e.k))); }},
  {"flat_map, one at a time", [](const Edit& e) { e.set(e.in.flat_map(inner_of, 1, e.k), e.each(add_inner)); }},
};
// clang-format on

Modelled random_source(Dice& dice) {
  Values values(static_cast<std::size_t>(dice.one_in(20) ? 300 : dice.between(0, 12)));
  for (int& value : values) value = dice.between(0, 20);
  Modelled made{flux::from_iterable(values), values, false, detail::print(values)};
  if (dice.one_in(2)) {
    made.flux = made.flux.delay_elements(Duration(dice.between(1, 5)));
    made.text += " timed";
  }
  return made;
}

}  // namespace

Modelled random_pipeline(Dice& dice, int operators) {
  Modelled made = random_source(dice);
  for (int i = 0; i < operators && made.values.size() < 500; ++i) {
    const Operation& chosen =
        made.fails || dice.one_in(2) ? dice.among(on_any_source) : dice.among(on_completing_source);
    const int k = dice.between(1, 5);
    made.text += std::string(" | ") + chosen.name + " " + std::to_string(k);
    chosen.apply({made, made.flux, made.values, k, dice});
  }
  return made;
}

}  // namespace property
