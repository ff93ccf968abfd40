#include "compiler/machine/output.h"

#include <string.h>

void *sn_append_padded(struct sn_arena *out, uint32_t *program_bytes, const void *items,
                       size_t bytes) {
  size_t padded = (bytes + 7) / 8 * 8;
  char *start = out->base + sn_arena_extend(out, padded);
  if (padded)
    memset(start + padded - 8, 0, 8);
  if (items)
    memcpy(start, items, bytes);
  *program_bytes += padded;
  return start;
}

void sn_list_title(struct sn_text *text, uint32_t stage, const char *name) {
  static const char stages[][24] = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment",
      "compute"};
  sn_text_printf(text, "; %s shader \"", stage < SN_COUNT(stages) ? stages[stage] : "unknown");
  for (; *name; name++) // it is the user's, and must stay on its line
    sn_text_append(text, (unsigned char)*name < ' ' || *name == 0x7f ? "?" : name, 1);
  sn_text_puts(text, "\"");
}

void sn_list_flags(struct sn_text *text, uint32_t flags, const sn_flag_name *names,
                   uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (flags >> i & 1)
      sn_text_printf(text, ", %s", names[i]);
  }
}

void sn_list_data(struct sn_text *text, const uint32_t *data, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (i % 4 == 0)
      sn_text_printf(text, "; data at byte %u:", 4 * i);
    sn_text_printf(text, " 0x%08x%s", data[i], i % 4 == 3 || i + 1 == count ? "\n" : "");
  }
}
