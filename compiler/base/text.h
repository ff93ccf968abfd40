// Text that grows in place at the top of an arena, which nothing else may allocate from meanwhile.
#ifndef SN_BASE_TEXT_H
#define SN_BASE_TEXT_H

#include "compiler/base/arena.h"

struct sn_text {
  struct sn_arena *arena;
  size_t start;
};

static inline struct sn_text sn_text_begin(struct sn_arena *arena) {
  return (struct sn_text){arena, arena->top};
}

static inline size_t sn_text_size(const struct sn_text *text) {
  return text->arena->top - text->start;
}

void sn_text_append(struct sn_text *text, const void *bytes, size_t size);
void sn_text_puts(struct sn_text *text, const char *string);
void sn_text_printf(struct sn_text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Adds a NUL, which `size` (if not null) leaves out, and returns the text.
const char *sn_text_end(struct sn_text *text, size_t *size);

#endif
