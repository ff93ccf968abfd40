// What the worker's process holds: by the kernel's account, the allocator's, and libsinter's.
// Nothing that reads an account allocates, once find_malloc has run.
#ifndef BENCH_WORKER_HOLDINGS_H
#define BENCH_WORKER_HOLDINGS_H

#include "bench/support/json.h"
#include "compiler/include/sinter.h"

// Bytes are 0 if /proc cannot tell.
int64_t mapped_bytes(void);
int64_t resident_bytes(void);
int64_t page_faults(void);

// The allocator in whose own account a block of malloc's shows up.
enum backing { BACKING_OTHER, BACKING_GLIBC, BACKING_JEMALLOC };

struct malloc_identity {
  const char *object; // the shared object that malloc is bound to, as the dynamic linker names it
  bool is_glibc;
  bool tells_sizes; // that object has malloc_usable_size too
  enum backing backing;
};

const struct malloc_identity *find_malloc(void);
const char *backing_name(enum backing backing);

// A figure that rises by at least the size of each block that this thread gets from `backing`, if
// the thread's cache is empty.
int64_t bytes_taken_from(enum backing backing);

// For a new thread, while no other holds a node: brings glibc's or jemalloc's free memory into a
// state that owes nothing to earlier threads. Call the first before the thread starts.
void settle_glibc(void);
void settle_jemalloc(void);

// strategy.h explains these.
struct weight {
  sinter_heap_weight heap;
  int64_t live_bytes;
  int64_t malloc_blocks;
  int64_t malloc_bytes;    // as asked for
  int64_t allocated_bytes; // this and the next by the allocator's statistics
  int64_t resident_bytes;
  int64_t rss_bytes;
};

struct weight weigh(const sinter_context *context);
int64_t weight_peak(const struct weight *weight);
void describe_weight(json_t *record, const struct weight *weight);

// Adds the process's `rss_bytes` at the start, and at its highest so far.
void describe_process(json_t *reply, int64_t idle_rss_bytes);

#endif
