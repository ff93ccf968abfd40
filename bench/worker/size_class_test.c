// The size classes, against the allocators' own word.
#include "bench/worker/size_class.h"

#include <dlfcn.h>
#include <stdint.h>

#include "tools/testing/test.h"

// It is linked in, and replaces malloc.
size_t nallocx(size_t size, int flags);

TEST(jemalloc_rounds_as_predicted) {
  for (size_t bytes = 1; bytes < 100000; bytes++)
    CHECK_EQ(size_class("jemalloc", bytes), nallocx(bytes, 0));
}

// Nothing has used glibc's heap, so its blocks come one after the other.
TEST(glibc_rounds_as_predicted) {
  void *glibc = dlopen("libc.so.6", RTLD_LAZY);
  char *(*glibc_malloc)(size_t) = (char *(*)(size_t))dlsym(glibc, "malloc");
  for (size_t bytes = 1; bytes < 200; bytes++) {
    uintptr_t block = (uintptr_t)glibc_malloc(bytes);
    CHECK_EQ(size_class("malloc", bytes), (uintptr_t)glibc_malloc(1) - block);
  }
}

TEST(our_own_allocators_and_an_unknown_one) {
  CHECK_EQ(size_class("arena", 62), 64);
  CHECK_EQ(size_class("gc", 56), 64);
  CHECK_EQ(size_class("gc", 64), 80);
  CHECK_EQ(size_class("other", 64), 0);
}
