// A context that finds little room settles for smaller arenas, and takes what malloc would need. So
// with too many threads, whether an input compiled would depend on which thread took it.
#include "compiler/cli/address_space.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Returns 0 if the system does not say.
static size_t mapped_bytes(void) {
  char pages[32] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file)
    return 0;
  size_t count = fgets(pages, sizeof pages, file) ? strtoul(pages, NULL, 10) : 0;
  fclose(file);
  return count * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t thread_stack_bytes(void) {
  pthread_attr_t defaults;
  size_t bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

size_t address_space_share(size_t wanted) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return wanted;
  size_t worker = mapped_bytes();
  if (!worker)
    return 1;
  mallopt(M_ARENA_MAX, 1); // or glibc reserves another 64 MiB for each thread
  // A quarter more holds an input as large as one of the context's four arenas.
  rlim_t fitting = limit.rlim_cur / (worker + worker / 4 + thread_stack_bytes());
  return fitting < 1 ? 1 : fitting < wanted ? (size_t)fitting : wanted;
}
