// Asks the dynamic linker, since a preloaded library replaces malloc without a word.
#include "bench/micro/helper/proof.h"

#include <dlfcn.h>
#include <malloc.h>
#include <string.h>

#include "compiler/base/heap.h"

typedef int mallctl_function(const char *name, void *old, size_t *old_size, void *new,
                             size_t new_size);

static const char *object_of(const char *symbol) {
  Dl_info info;
  void *address = dlsym(RTLD_DEFAULT, symbol);
  return address && dladdr(address, &info) ? info.dli_fname : "";
}

static bool malloc_lies_with(const char *symbol) {
  return strcmp(object_of("malloc"), object_of(symbol)) == 0;
}

const char *proof_allocator(void) {
  if (strcmp(sn_heap_strategy(), "malloc") != 0 || malloc_lies_with("gnu_get_libc_version"))
    return sn_heap_strategy();
  return malloc_lies_with("mallctl") ? "jemalloc" : object_of("malloc");
}

// The thread's own sums are exact, unlike stats.allocated, which counts whole fills of its cache.
static int64_t jemalloc_sum(const char *name) {
  mallctl_function *mallctl = (mallctl_function *)dlsym(RTLD_DEFAULT, "mallctl");
  uint64_t sum = 0;
  size_t size = sizeof sum;
  mallctl(name, &sum, &size, NULL, 0);
  return (int64_t)sum;
}

bool proof_malloc_bytes(int64_t *bytes) {
  if (malloc_lies_with("gnu_get_libc_version"))
    *bytes = (int64_t)mallinfo2().uordblks;
  else if (malloc_lies_with("mallctl"))
    *bytes = jemalloc_sum("thread.allocated") - jemalloc_sum("thread.deallocated");
  else
    return false;
  return true;
}
