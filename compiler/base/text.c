#include "compiler/base/text.h"

#include <stdarg.h>
#include <stdio.h>

void sn_text_append(struct sn_text *text, const void *bytes, size_t size) {
  memcpy(text->arena->base + sn_arena_extend(text->arena, size), bytes, size);
}

void sn_text_puts(struct sn_text *text, const char *string) {
  sn_text_append(text, string, strlen(string));
}

void sn_text_printf(struct sn_text *text, const char *format, ...) {
  char short_text[128];
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, arguments);
  va_end(arguments);
  if (size < sizeof short_text) {
    sn_text_append(text, short_text, size);
    return;
  }
  char *room = text->arena->base + sn_arena_extend(text->arena, size + 1);
  va_start(arguments, format);
  (void)vsnprintf(room, size + 1, format, arguments);
  va_end(arguments);
  sn_arena_drop_to(text->arena, text->arena->top - 1);
}

const char *sn_text_end(struct sn_text *text, size_t *size) {
  if (size)
    *size = sn_text_size(text);
  sn_text_append(text, "", 1);
  return text->arena->base + text->start;
}
