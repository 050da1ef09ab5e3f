// Runs one pipeline for a time. Prints its source elements per CPU-second, and one run's sum for the runner to check.
#include "cpu_time.hpp"

#include <sluice/reactive.hpp>

#include <cstdio>
#include <map>

using namespace sluice;

namespace {

constexpr int elements = 100'000;

long long sum_of(const Flux<int>& numbers) {
  long long sum = 0;
  numbers.subscribe([&sum](int number) { sum += number; });
  return sum;
}

long long chain() {
  return sum_of(
      flux::range(0, elements).map([](int i) { return i + 1; }).filter([](int i) { return i % 2 == 0; }).map([](int i) {
        return i * 3;
      }));
}

long long flatten() {
  return sum_of(flux::range(0, elements).flat_map([](int i) { return flux::range(i, 2); }));
}

long long assemble() {
  long long sum = 0;
  for (int i = 0; i < elements; ++i) {
    sum += *mono::just(i)
                .map([](int n) { return n + 1; })
                .flat_map([](int n) { return mono::just(n * 2); })
                .default_if_empty(0)
                .block();
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, long long (*)()> pipelines = {
      {"chain", chain}, {"flatten", flatten}, {"assemble", assemble}};
  if (argc != 3 || !pipelines.contains(argv[1])) {
    std::fputs("usage: bench-operators chain|flatten|assemble SECONDS\n", stderr);
    return 2;
  }
  const auto run = pipelines.at(argv[1]);
  const long long sum = run();
  const double start = cpu_seconds();
  double runs = 0;
  for (const double end = start + std::stod(argv[2]); cpu_seconds() < end; ++runs) {
    if (run() != sum) return 1;
  }
  std::printf("%.0f %lld\n", runs * elements / (cpu_seconds() - start), sum);
}
