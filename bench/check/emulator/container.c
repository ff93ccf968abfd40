#include "bench/check/emulator/container.h"

bool container_check_header(const struct container *container, const void *binary, size_t size,
                            struct error *error) {
  const uint32_t *words = binary;
  if (size < container->file_header || words[0] != container->magic)
    return FAIL_WITH(error, "it is not a binary for %s", container->target);
  return words[1] == container->version ||
         FAIL_WITH(error, "the binary has version %u, not %u", words[1], container->version);
}

bool container_check_program(const struct container *container, const void *program, size_t room,
                             struct error *error) {
  const uint32_t *words = program;
  size_t header = container->program_header;
  if (room < header || words[0] < header || words[0] > room || words[0] % 8)
    return FAIL_WITH(error, "a program does not fit the file");
  const uint32_t *section = words + container->section_table / sizeof *words;
  for (uint32_t i = 0; i < container->num_sections; i++, section += 2) {
    uint64_t offset = section[0];
    uint64_t size = section[1] * (uint64_t)container->row_sizes[i];
    if (offset % 8 || offset + size > words[0] || (size && offset < header))
      return FAIL_WITH(error, "section %u does not fit its program", i);
    if (i == container->name_section && (!size || ((const char *)program)[offset + size - 1]))
      return FAIL_WITH(error, "a program's name has no end");
  }
  return true;
}

bool check_workgroup_size(const uint32_t size[3], uint32_t max_invocations, struct error *error) {
  uint64_t invocations = 1;
  for (uint32_t axis = 0; axis < 3; axis++) {
    invocations *= size[axis];
    if (!invocations || invocations > max_invocations)
      return FAIL_WITH(error, "a workgroup must have 1 to %u invocations", max_invocations);
  }
  return true;
}
