// Each allocator is questioned through the dynamic linker: a preloaded one may replace any of
// glibc's functions, and the worker is linked with no other.
#include "bench/worker/holdings.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bench/worker/size_class.h"

// ---- The kernel ----

// Without stdio, which would allocate.
static int64_t status_bytes(const char *label) {
  char text[4096];
  int descriptor = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  ssize_t size = read(descriptor, text, sizeof text - 1);
  close(descriptor);
  text[size > 0 ? size : 0] = '\0';
  const char *line = strstr(text, label);
  return line ? strtoll(line + strlen(label), NULL, 10) * 1024 : 0;
}

int64_t mapped_bytes(void) {
  return status_bytes("\nVmSize:");
}

int64_t resident_bytes(void) {
  return status_bytes("\nVmRSS:");
}

// Not getrusage's, which starts at that of the process that ran this one.
static int64_t peak_resident_bytes(void) {
  return status_bytes("\nVmHWM:");
}

int64_t page_faults(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

void describe_process(json_t *reply, int64_t idle_rss_bytes) {
  set_integer(reply, "idle_rss_bytes", idle_rss_bytes);
  set_integer(reply, "peak_rss_bytes", peak_resident_bytes());
}

// ---- The allocator ----

// Too large for a thread's cache, and too small to move glibc's threshold for mapping a block.
enum { PROBE_BYTES = 64 << 10 };

typedef struct mallinfo2 mallinfo_function(void);
typedef int mallctl_function(const char *name, void *old, size_t *old_size, void *new, size_t size);

static struct malloc_identity identity;
static mallinfo_function *glibc_mallinfo;
static mallctl_function *jemalloc_control;

static const char *object_of(const void *function) {
  Dl_info info = {0};
  return dladdr(function, &info) && info.dli_fname ? info.dli_fname : "";
}

static int64_t jemalloc_thread_counter(const char *name) {
  volatile uint64_t *counter = NULL; // the compiler takes it that malloc changes nothing in sight
  size_t size = sizeof counter;
  bool found = jemalloc_control && jemalloc_control(name, &counter, &size, NULL, 0) == 0;
  return found ? (int64_t)*counter : 0;
}

int64_t bytes_taken_from(enum backing backing) {
  if (backing == BACKING_JEMALLOC)
    return jemalloc_thread_counter("thread.allocatedp") -
           jemalloc_thread_counter("thread.deallocatedp");
  struct mallinfo2 info = glibc_mallinfo();
  return (int64_t)(info.uordblks + info.hblkhd);
}

static bool serves_probe(enum backing backing) {
  int64_t before = bytes_taken_from(backing);
  void *volatile probe = must(malloc(PROBE_BYTES));
  bool serves = bytes_taken_from(backing) - before >= PROBE_BYTES;
  free(probe);
  return serves;
}

const struct malloc_identity *find_malloc(void) {
  if (identity.object)
    return &identity;
  void *glibc = must(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD));
  glibc_mallinfo = (mallinfo_function *)must(dlsym(glibc, "mallinfo2"));
  jemalloc_control = (mallctl_function *)dlsym(RTLD_DEFAULT, "mallctl");
  // libsinter is part of this executable, so its calls are bound as these addresses are.
  identity.object = object_of((const void *)malloc);
  identity.is_glibc = strcmp(identity.object, object_of((const void *)glibc_mallinfo)) == 0;
  identity.tells_sizes = strcmp(identity.object, object_of((const void *)malloc_usable_size)) == 0;
  identity.backing = serves_probe(BACKING_JEMALLOC) ? BACKING_JEMALLOC
                     : serves_probe(BACKING_GLIBC)  ? BACKING_GLIBC
                                                    : BACKING_OTHER;
  return &identity;
}

const char *backing_name(enum backing backing) {
  return backing == BACKING_GLIBC ? "glibc" : backing == BACKING_JEMALLOC ? "jemalloc" : "other";
}

// A new thread inherits the last one's arena, whose free blocks this merges into one.
void settle_glibc(void) {
  if (find_malloc()->backing == BACKING_GLIBC)
    malloc_trim(0);
}

void settle_jemalloc(void) {
  static unsigned arena; // the last thread's; 0 is never made by hand
  if (identity.backing != BACKING_JEMALLOC)
    return;
  char destroy[48];
  snprintf(destroy, sizeof destroy, "arena.%u.destroy", arena);
  if (arena)
    jemalloc_control(destroy, NULL, NULL, NULL, 0);
  size_t size = sizeof arena;
  if (jemalloc_control("arenas.create", &arena, &size, NULL, 0) == 0)
    jemalloc_control("thread.arena", NULL, NULL, &arena, sizeof arena);
  jemalloc_control("thread.tcache.flush", NULL, NULL, NULL, 0);
}

static int64_t jemalloc_statistic(const char *name) {
  size_t value = 0;
  size_t size = sizeof value;
  jemalloc_control(name, &value, &size, NULL, 0);
  return (int64_t)value;
}

static void read_statistics(struct weight *weight) {
  if (identity.backing == BACKING_JEMALLOC) {
    uint64_t epoch = 1; // the statistics are stale until this is written
    jemalloc_control("epoch", NULL, NULL, &epoch, sizeof epoch);
    weight->allocated_bytes = jemalloc_statistic("stats.allocated");
    weight->resident_bytes = jemalloc_statistic("stats.resident");
  } else if (identity.backing == BACKING_GLIBC) {
    struct mallinfo2 info = glibc_mallinfo();
    weight->allocated_bytes = (int64_t)(info.uordblks + info.hblkhd);
    weight->resident_bytes = (int64_t)(info.arena + info.hblkhd);
  }
}

// ---- The compiler ----

// A wrapper's blocks may start anywhere in those that it gets, so nobody else is asked about them.
static size_t weigh_block(void *user, void *block, size_t bytes) {
  struct weight *weight = user;
  weight->malloc_blocks++;
  weight->malloc_bytes += (int64_t)bytes;
  bool in_glibc = identity.backing == BACKING_GLIBC;
  if (identity.tells_sizes)
    return malloc_usable_size(block) + (in_glibc ? sizeof(size_t) : 0);
  return identity.backing == BACKING_OTHER ? bytes
                                           : size_class(in_glibc ? "malloc" : "jemalloc", bytes);
}

struct weight weigh(const sinter_context *context) {
  find_malloc();
  struct weight weight = {.rss_bytes = resident_bytes()};
  sinter_weigh_heap(context, weigh_block, &weight, &weight.heap, sizeof weight.heap);
  sinter_node_count rows[32];
  size_t count = sinter_count_nodes(context, rows, COUNT_OF(rows));
  for (size_t i = 0; i < count && i < COUNT_OF(rows); i++)
    weight.live_bytes += (int64_t)rows[i].bytes;
  read_statistics(&weight);
  return weight;
}

int64_t weight_peak(const struct weight *weight) {
  return (int64_t)(weight->heap.held_bytes + weight->heap.scratch_bytes);
}

void describe_weight(json_t *record, const struct weight *weight) {
  set_integer(record, "live_bytes", weight->live_bytes);
  set_integer(record, "requested_bytes", (int64_t)weight->heap.requested_bytes);
  set_integer(record, "held_bytes", (int64_t)weight->heap.held_bytes);
  set_integer(record, "table_bytes", (int64_t)weight->heap.table_bytes);
  set_integer(record, "scratch_bytes", (int64_t)weight->heap.scratch_bytes);
  set_integer(record, "peak_bytes", weight_peak(weight));
  set_integer(record, "rss_bytes", weight->rss_bytes);
  if (!weight->malloc_blocks || !weight->allocated_bytes)
    return;
  json_object_set_new(record, "statistics",
                      json_pack("{s:s, s:I, s:I}", "source", backing_name(identity.backing),
                                "allocated_bytes", (json_int_t)weight->allocated_bytes,
                                "resident_bytes", (json_int_t)weight->resident_bytes));
}
