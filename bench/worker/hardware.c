// The request "hardware-passes": the processor's own counters for each pass of one warm compile.
// They form one pinned group, so all cover the same instructions and none is an estimate.
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench/worker/requests.h"

enum { MOST_EVENTS = 5 };

struct event_set {
  uint32_t type;
  struct event {
    const char *name;
    uint64_t config;
  } events[MOST_EVENTS];
};

static const struct event_set hardware_events = {PERF_TYPE_HARDWARE,
                                                 {{"instructions", PERF_COUNT_HW_INSTRUCTIONS},
                                                  {"cycles", PERF_COUNT_HW_CPU_CYCLES},
                                                  {"branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
                                                  {"mispredicts", PERF_COUNT_HW_BRANCH_MISSES},
                                                  {"ll_misses", PERF_COUNT_HW_CACHE_MISSES}}};

// The kernel keeps these itself, on any machine.
static const struct event_set software_events = {
    PERF_TYPE_SOFTWARE,
    {{"task_clock_ns", PERF_COUNT_SW_TASK_CLOCK}, {"page_faults", PERF_COUNT_SW_PAGE_FAULTS}}};

// The layout of PERF_FORMAT_GROUP.
struct reading {
  uint64_t count;
  uint64_t values[MOST_EVENTS];
};

struct pass_run {
  const char *name;
  struct reading spent;
};

struct watch {
  int descriptors[MOST_EVENTS]; // the first leads the group
  const char *names[MOST_EVENTS];
  size_t event_count;
  bool lost; // the kernel gave the counters to another user
  struct reading start;
  struct pass_run *runs;
  size_t run_count;
};

// The first event is needed. Any other that the processor lacks, or has no room for, is left out.
static bool open_group(struct watch *watch, const struct event_set *set) {
  for (size_t i = 0; i < MOST_EVENTS && set->events[i].name; i++) {
    struct perf_event_attr attributes = {.type = set->type,
                                         .size = sizeof attributes,
                                         .config = set->events[i].config,
                                         .read_format = PERF_FORMAT_GROUP,
                                         .pinned = i == 0,
                                         .exclude_kernel = true,
                                         .exclude_hv = true};
    int descriptor = (int)syscall(SYS_perf_event_open, &attributes, 0, -1,
                                  i ? watch->descriptors[0] : -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0 && i == 0)
      return false;
    if (descriptor >= 0) {
      watch->names[watch->event_count] = set->events[i].name;
      watch->descriptors[watch->event_count++] = descriptor;
    }
  }
  return true;
}

static void read_group(struct watch *watch, struct reading *reading) {
  ssize_t size = read(watch->descriptors[0], reading, sizeof *reading);
  watch->lost |= size != (ssize_t)((1 + watch->event_count) * sizeof(uint64_t));
}

static void begin_pass(void *user, const char *name) {
  (void)name;
  struct watch *watch = user;
  read_group(watch, &watch->start);
}

static void end_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  struct pass_run run = {.name = report->name};
  read_group(watch, &run.spent);
  for (size_t i = 0; i < watch->event_count; i++)
    run.spent.values[i] -= watch->start.values[i];
  watch->runs = grow(watch->runs, watch->run_count, sizeof *watch->runs);
  watch->runs[watch->run_count++] = run;
}

static void add_reading(json_t *record, const struct watch *watch, const struct reading *spent) {
  if (!json_object_get(record, "hardware"))
    json_object_set_new(record, "hardware", json_object());
  json_t *sums = json_object_get(record, "hardware");
  for (size_t i = 0; i < watch->event_count; i++)
    set_integer(sums, watch->names[i],
                get_integer(sums, watch->names[i]) + (int64_t)spent->values[i]);
}

static void describe_runs(const struct watch *watch, json_t *reply) {
  json_t *passes = must(json_array());
  json_object_set_new(reply, "passes", passes);
  for (size_t i = 0; i < watch->run_count; i++) {
    add_reading(reply, watch, &watch->runs[i].spent);
    add_reading(named_row(passes, watch->runs[i].name), watch, &watch->runs[i].spent);
  }
}

static const char *why_unavailable(int cause) {
  if (cause == EACCES || cause == EPERM)
    return "the kernel forbids hardware counters; see kernel.perf_event_paranoid";
  if (cause == ENOENT || cause == ENODEV || cause == EOPNOTSUPP || cause == ENOSYS)
    return "this machine offers no hardware counters";
  return strerror(cause);
}

void serve_hardware_passes(struct server *server, const json_t *request, json_t *reply) {
  struct watch watch = {0};
  if (!open_group(&watch, get_flag(request, "software") ? &software_events : &hardware_events)) {
    reply_fail(reply, "unavailable", why_unavailable(errno));
    return;
  }
  sinter_observer observer = {&watch, begin_pass, end_pass, NULL};
  if (accept_status(server->compiler, compile_module(server, NULL), reply) &&
      accept_status(server->compiler, compile_module(server, &observer), reply)) {
    if (watch.lost)
      reply_fail(reply, "unavailable", "another program holds the hardware counters");
    else
      describe_runs(&watch, reply);
  }
  for (size_t i = 0; i < watch.event_count; i++)
    close(watch.descriptors[i]);
  free(watch.runs);
}
