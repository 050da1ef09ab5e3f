#include "value_model.hpp"

#include <algorithm>
#include <numeric>
#include <set>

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

  Modelled other_that_completes() const {
    Modelled made = other();
    made.flux = made.flux.on_error_complete();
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

Values sorted(Values values) {
  std::sort(values.begin(), values.end());
  return values;
}

Values chunk_sums(const Edit& e, int length, int stride) {
  Values sums;
  for (int from = 0; from < e.size(); from += stride) sums.push_back(sum_of(e.slice(from, from + length)));
  return sums;
}

Values repeated(const Values& values, int times) {
  Values all;
  for (int i = 0; i < times; ++i) all.insert(all.end(), values.begin(), values.end());
  return all;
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
  {"take_until", [](const Edit& e) { e.cut(e.in.take_until(is_multiple_of(e.k)), e.position_of_multiple() + 1); }},
  {"take_while", [](const Edit& e) {
    e.cut(e.in.take_while([k = e.k](int n) { return n % k != 0; }), e.position_of_multiple() + 1);
    e.it.values = e.slice(0, e.position_of_multiple());
  }},
  {"skip", [](const Edit& e) { e.set(e.in.skip(e.k), e.slice(e.k, e.size())); }},
  {"skip_until", [](const Edit& e) { e.set(e.in.skip_until(is_multiple_of(e.k)), e.slice(e.position_of_multiple(), e.size())); }},
  {"skip_last", [](const Edit& e) { e.set(e.in.skip_last(e.k), e.slice(0, e.size() - e.k)); }},
  {"element_at", [](const Edit& e) {
    e.cut(e.in.element_at(e.k).flux(), e.k + 1);
    e.it.values = e.slice(e.k, e.k + 1);
    e.it.fails = e.k >= e.size();
  }},
  {"distinct", [](const Edit& e) {
    std::set<int> seen;
    e.keep(e.in.distinct());
    std::erase_if(e.it.values, [&](int n) { return !seen.insert(n).second; });
  }},
  {"distinct_until_changed", [](const Edit& e) {
    e.keep(e.in.distinct_until_changed());
    e.it.values.erase(std::unique(e.it.values.begin(), e.it.values.end()), e.it.values.end());
  }},
  {"scan", [](const Edit& e) {
    e.keep(e.in.scan(mix));
    std::partial_sum(e.old.begin(), e.old.end(), e.it.values.begin(), mix);
  }},
  {"reduce", [](const Edit& e) { e.set(e.in.reduce(e.k, mix).flux(), e.it.fails ? Values{} : Values{std::accumulate(e.old.begin(), e.old.end(), e.k, mix)}); }},
  {"collect_list", [](const Edit& e) { e.set(e.in.collect_list().map(sum_of).flux(), e.it.fails ? Values{} : Values{sum_of(e.old)}); }},
  {"default_if_empty", [](const Edit& e) { e.set(e.in.default_if_empty(e.k), e.old.empty() && !e.it.fails ? Values{e.k} : e.old); }},
  {"switch_if_empty", [](const Edit& e) { const Modelled next = e.other(); e.append(e.in.switch_if_empty(next.flux), next, e.old.empty() && !e.it.fails); }},
  {"concat_with", [](const Edit& e) { const Modelled next = e.other(); e.append(e.in.concat_with(next.flux), next, !e.it.fails); }},
  {"on_error_resume", [](const Edit& e) { const Modelled next = e.other(); e.append(e.in.on_error_resume([flux = next.flux](const Error&) { return flux; }), next, e.it.fails); }},
  {"retry", [](const Edit& e) { e.set(e.in.retry(e.k % 3), repeated(e.old, e.it.fails ? e.k % 3 + 1 : 1)); }},
  {"repeat", [](const Edit& e) { e.set(e.in.repeat(e.k % 3), repeated(e.old, e.it.fails ? 1 : e.k % 3 + 1)); }},
  {"defer", [](const Edit& e) { e.keep(flux::defer([in = e.in] { return in; })); }},
  {"delay_subscription", [](const Edit& e) { e.keep(e.in.delay_subscription(Duration(e.k))); }},
  {"timeout", [](const Edit& e) { e.keep(e.in.timeout(1h)); }},
  {"context_write", [](const Edit& e) { e.keep(e.in.context_write(Context().put("k", e.k))); }},
  {"subscribe_on", [](const Edit& e) { e.keep(e.in.subscribe_on(parallel())); }},
  {"publish_on", [](const Edit& e) { e.keep(e.in.publish_on(parallel(), e.k)); }},
  {"from a Publisher", [](const Edit& e) { e.keep(flux::from(e.in.to_publisher())); }},
};

/// These let an error overtake elements that they hold, so what a failing source gives depends on demand.
constexpr Operation on_completing_source[] = {
  {"delay_elements", [](const Edit& e) { e.keep(e.in.delay_elements(Duration(e.k))); }},
  {"limit_rate", [](const Edit& e) { e.keep(e.in.limit_rate(e.k)); }},
  {"on_backpressure_buffer", [](const Edit& e) { e.keep(e.in.on_backpressure_buffer(100'000)); }},
  {"take_last", [](const Edit& e) { e.set(e.in.take_last(e.k), e.slice(e.size() - e.k, e.size())); }},
  {"buffer", [](const Edit& e) { e.set(e.in.buffer(e.k).map(sum_of), chunk_sums(e, e.k, e.k)); }},
  {"buffer with a stride of 3", [](const Edit& e) { e.set(e.in.buffer(e.k, 3).map(sum_of), chunk_sums(e, e.k, 3)); }},
  {"buffer_timeout", [](const Edit& e) { e.keep(e.in.buffer_timeout(e.k, Duration(4)).flat_map_iterable([](Values batch) { return batch; })); }},
  {"concat_map", [](const Edit& e) { e.set(e.in.concat_map(inner_of), e.each(add_inner)); }},
  {"flat_map_iterable", [](const Edit& e) { e.set(e.in.flat_map_iterable(inner_values), e.each(add_inner)); }},
  {"flat_map_sequential", [](const Edit& e) { e.set(e.in.flat_map_sequential(inner_of, e.k, 2), e.each(add_inner)); }},
  {"flat_map, one at a time", [](const Edit& e) { e.set(e.in.flat_map(inner_of, 1, e.k), e.each(add_inner)); }},
  {"flat_map and sort", [](const Edit& e) { e.set(e.in.flat_map(inner_of, e.k, 2).sort(), sorted(e.each(add_inner))); }},
  {"merge_with and sort", [](const Edit& e) {
    const Modelled next = e.other_that_completes();
    e.append(e.in.merge_with(next.flux).sort(), {next.flux, next.values}, true);
    e.it.values = sorted(e.it.values);
  }},
  {"zip_with", [](const Edit& e) {
    const Modelled next = e.other_that_completes();
    e.set(e.in.zip_with(next.flux, mix), e.slice(0, static_cast<int>(next.values.size())));
    std::transform(e.it.values.begin(), e.it.values.end(), next.values.begin(), e.it.values.begin(), mix);
  }},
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
  if (dice.one_in(5)) {
    made.flux = made.flux.concat_with(flux::error<int>(Error("failed")));
    made.fails = true;
    made.text += " failing";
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
