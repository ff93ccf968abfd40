// Seeded orders, pinning, and copies of programs in anonymous files.
#include "bench/clocks/fairness.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "bench/support/memory.h"

static struct generator generator_create(unsigned long seed) {
  return (struct generator){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

static void shuffle(struct generator *random, size_t *items, size_t count) {
  for (; count > 1; count--) {
    size_t chosen = (size_t)(erand48(random->state) * (double)count);
    size_t item = items[chosen];
    items[chosen] = items[count - 1];
    items[count - 1] = item;
  }
}

size_t *shuffled_indices(size_t count, unsigned long seed) {
  size_t *indices = allocate(count + 1, sizeof *indices);
  for (size_t i = 0; i < count; i++)
    indices[i] = i;
  struct generator random = generator_create(seed);
  shuffle(&random, indices, count);
  return indices;
}

struct turns turns_create(size_t count, unsigned long seed) {
  return (struct turns){count, 0, shuffled_indices(count, seed), generator_create(seed)};
}

const size_t *turns_next(struct turns *turns) {
  size_t *order = turns->order;
  if (turns->taken++ % turns->count == 0) {
    shuffle(&turns->random, order, turns->count);
  } else {
    size_t first = order[0];
    memmove(order, order + 1, (turns->count - 1) * sizeof *order);
    order[turns->count - 1] = first;
  }
  return order;
}

void turns_free(struct turns *turns) {
  free(turns->order);
}

cpu_set_t core_hold(void) {
  cpu_set_t allowed;
  cpu_set_t one;
  CPU_ZERO(&allowed);
  CPU_ZERO(&one);
  int core = sched_getcpu();
  if (core >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  return allowed;
}

void core_release(const cpu_set_t *allowed) {
  if (CPU_COUNT(allowed))
    sched_setaffinity(0, sizeof *allowed, allowed);
}

// The bytes that the loader maps, which leaves out the far larger DWARF; 0 if it is not 64-bit ELF.
static off_t mapped_size(int file) {
  Elf64_Ehdr header;
  if (pread(file, &header, sizeof header, 0) != sizeof header ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    return 0;
  off_t size = 0;
  for (size_t i = 0; i < header.e_phnum; i++) {
    Elf64_Phdr segment;
    off_t place = (off_t)(header.e_phoff + i * header.e_phentsize);
    if (pread(file, &segment, sizeof segment, place) != sizeof segment)
      return 0;
    off_t end = (off_t)(segment.p_offset + segment.p_filesz);
    size = end > size ? end : size;
  }
  return size;
}

static bool copy_start(int from, int to, off_t size) {
  errno = ENOEXEC; // stands if the file is cut short
  for (off_t done = 0; done < size;)
    if (sendfile(to, from, &done, (size_t)(size - done)) <= 0)
      return false;
  return true;
}

bool fresh_program_open(struct fresh_program *program, const char *path, struct error *error) {
  *program = (struct fresh_program){.descriptor = -1};
  int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return FAIL_WITH(error, "cannot run %s: %s", path, strerror(errno));
  off_t size = mapped_size(file);
  bool ready = true;
  if (size) {
    program->descriptor = memfd_create("sinter", MFD_CLOEXEC);
    ready = (program->descriptor >= 0 && copy_start(file, program->descriptor, size)) ||
            FAIL_WITH(error, "cannot copy %s into memory: %s", path, strerror(errno));
  }
  program->path = size ? format_string("/proc/%d/fd/%d", getpid(), program->descriptor)
                       : format_string("%s", path);
  close(file);
  return ready;
}

void fresh_program_close(struct fresh_program *program) {
  if (program->path && program->descriptor >= 0)
    close(program->descriptor);
  free(program->path);
  program->path = NULL;
}
