#include "compiler/base/meter.h"

#include <time.h>

static uint64_t now(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static void add_arena(sinter_pass_report *totals, const struct sn_arena *arena) {
  totals->allocations += arena->allocations;
  totals->allocated_bytes += arena->dropped + arena->top;
  totals->peak_bytes += SN_MAX(arena->high_water, arena->top);
}

// Heaps only grow during a pass, so what they hold at its end is their peak.
static sinter_pass_report read_totals(const struct sn_meter *meter, const char *pass) {
  sinter_pass_report totals = {.name = pass};
  add_arena(&totals, &meter->env->scratch);
  add_arena(&totals, &meter->env->output);
  for (size_t i = 0; i < SN_COUNT(meter->heaps); i++) {
    struct sn_heap_usage usage = sn_heap_usage(meter->heaps[i]);
    totals.allocations += usage.allocations;
    totals.allocated_bytes += usage.allocated_bytes;
    totals.peak_bytes += usage.held_bytes;
  }
  return totals;
}

void sn_meter_begin(struct sn_meter *meter, const char *pass) {
  if (!meter->observer)
    return;
  meter->env->scratch.high_water = 0;
  meter->env->output.high_water = 0;
  meter->start = read_totals(meter, pass);
  if (meter->observer->pass_begin)
    meter->observer->pass_begin(meter->observer->user, pass);
  meter->start.nanoseconds = now();
}

void sn_meter_end(struct sn_meter *meter, bool changed) {
  if (!meter->observer || !meter->observer->pass_end)
    return;
  uint64_t end = now();
  sinter_pass_report report = read_totals(meter, meter->start.name);
  report.changed = changed;
  report.nanoseconds = end - meter->start.nanoseconds;
  report.allocations -= meter->start.allocations;
  report.allocated_bytes -= meter->start.allocated_bytes;
  meter->observer->pass_end(meter->observer->user, &report);
}
