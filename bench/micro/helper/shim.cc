// Forwards shim.h to google-benchmark. The opaque C types are the library's own objects.
#include "bench/micro/helper/shim.h"

#include <benchmark/benchmark.h>
#include <cstdio>

namespace {

benchmark::State &unwrap(shim_state *state) {
  return *reinterpret_cast<benchmark::State *>(state);
}

benchmark::internal::Benchmark &unwrap(shim_benchmark *registered) {
  return *reinterpret_cast<benchmark::internal::Benchmark *>(registered);
}

class Forwarder : public benchmark::BenchmarkReporter {
public:
  Forwarder(shim_reporter *report, void *user) : report_(report), user_(user) {}

  bool ReportContext(const Context & /*context*/) override {
    return true;
  }

  void ReportRuns(const std::vector<Run> &runs) override {
    for (const Run &run : runs) {
      if (run.run_type != Run::RT_Iteration)
        continue;
      std::vector<shim_figure> counters;
      for (const auto &[name, counter] : run.counters)
        counters.push_back({name.c_str(), counter.value});
      std::string name = run.benchmark_name();
      shim_result result = {
          name.c_str(),    run.error_occurred ? run.error_message.c_str() : nullptr,
          run.iterations,  run.cpu_accumulated_time * 1e9,
          counters.data(), counters.size()};
      report_(&result, user_);
    }
  }

private:
  shim_reporter *report_;
  void *user_;
};

// Flags are the only setting that leaves names alone. They also override BENCHMARK_* variables,
// which would otherwise hide results or write files.
void configure(double min_seconds, int repetitions) {
  char min_time[64];
  std::snprintf(min_time, sizeof min_time, "--benchmark_min_time=%g", min_seconds);
  std::string flags[] = {"shim",
                         min_time,
                         "--benchmark_repetitions=" + std::to_string(repetitions),
                         "--benchmark_min_warmup_time=0",
                         "--benchmark_list_tests=false",
                         "--benchmark_report_aggregates_only=false",
                         "--benchmark_display_aggregates_only=false",
                         "--benchmark_perf_counters=",
                         "--benchmark_out="};
  static char program[] = "shim"; // the library keeps this pointer
  std::vector<char *> arguments;
  for (std::string &flag : flags)
    arguments.push_back(flag.data());
  arguments[0] = program;
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

} // namespace

shim_benchmark *shim_register(const char *name, shim_function *function, void *user) {
  auto call = [=](benchmark::State &state) {
    function(reinterpret_cast<shim_state *>(&state), user);
  };
  return reinterpret_cast<shim_benchmark *>(benchmark::RegisterBenchmark(name, call));
}

void shim_add_arguments(shim_benchmark *benchmark, const int64_t *values, size_t count) {
  unwrap(benchmark).Args({values, values + count});
}

void shim_add_range(shim_benchmark *benchmark, int64_t low, int64_t high, int multiplier) {
  unwrap(benchmark).RangeMultiplier(multiplier)->Range(low, high);
}

void shim_run(double min_seconds, int repetitions, shim_reporter *report, void *user) {
  configure(min_seconds, repetitions);
  Forwarder forwarder(report, user);
  benchmark::RunSpecifiedBenchmarks(&forwarder, ".");
  benchmark::ClearRegisteredBenchmarks();
}

int64_t shim_argument(shim_state *state, size_t index) {
  return unwrap(state).range(index);
}

void shim_counter(shim_state *state, const char *name, double value) {
  unwrap(state).counters[name] = value;
}

void shim_fail(shim_state *state, const char *message) {
  unwrap(state).SkipWithError(message);
}

void shim_pause(shim_state *state) {
  unwrap(state).PauseTiming();
}

void shim_resume(shim_state *state) {
  unwrap(state).ResumeTiming();
}

int64_t shim_next_batch(shim_state *state) {
  int64_t all = unwrap(state).max_iterations;
  return unwrap(state).KeepRunningBatch(all) ? all : 0;
}

void shim_native_empty_loop(shim_state *state, void * /*user*/) {
  for ([[maybe_unused]] auto iteration : unwrap(state))
    benchmark::ClobberMemory();
}
