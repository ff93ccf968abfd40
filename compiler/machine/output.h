// What the targets' binaries have in common: a program is a header followed by 8-byte aligned
// sections, which the header's `sections` locate and its `bytes` cover. Also the shared parts of
// their listings.
#ifndef SN_MACHINE_OUTPUT_H
#define SN_MACHINE_OUTPUT_H

#include "compiler/base/text.h"

// Appends `bytes` and zeros for padding, adds both to `program_bytes`, and returns the place.
// Without `items`, the caller fills it.
void *sn_append_padded(struct sn_arena *out, uint32_t *program_bytes, const void *items,
                       size_t bytes);

// `program` and its earlier sections must be at the top of `out`.
#define sn_add_section(program, out, section, items, number, item_bytes)                           \
  ((program)->sections[section].offset = (program)->bytes,                                         \
   (program)->sections[section].count = (number),                                                  \
   sn_append_padded(out, &(program)->bytes, items,                                                 \
                    (size_t)(program)->sections[section].count * (item_bytes)))

#define sn_add_table(program, out, section, table)                                                 \
  sn_add_section(program, out, section, (table)->items, (table)->count, sizeof *(table)->items)

#define sn_for_section(type, item, program, section)                                               \
  for (const type *                                                                                \
           item = (const void *)((const char *)(program) + (program)->sections[section].offset),   \
          *item##_end = (item) + (program)->sections[section].count;                               \
       (item) < item##_end; (item)++)

// `; compute shader "main"`, without a line break. `stage` is an execution model.
void sn_list_title(struct sn_text *text, uint32_t stage, const char *name);

typedef char sn_flag_name[28];

// ", name" for each bit that is set.
void sn_list_flags(struct sn_text *text, uint32_t flags, const sn_flag_name *names, uint32_t count);

// Comment lines of four words each.
void sn_list_data(struct sn_text *text, const uint32_t *data, uint32_t count);

#endif
