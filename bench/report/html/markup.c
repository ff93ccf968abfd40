// Escapes text for the two places where a page holds it: in elements, and in its block of data.
#include "bench/report/html/markup.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>

void markup_raw(struct bytes *page, const char *markup) {
  bytes_append(page, markup, strlen(markup));
}

// Appends `text` with each of the `special` characters written by `format` from its code.
static void append_escaped(struct bytes *page, const char *text, const char *special,
                           const char *format) {
  while (*text) {
    size_t plain = strcspn(text, special);
    bytes_append(page, text, plain);
    text += plain;
    if (*text) {
      char escape[8];
      snprintf(escape, sizeof escape, format, *text++);
      markup_raw(page, escape);
    }
  }
}

void markup_element(struct bytes *page, const char *tag, const char *text) {
  char *start = format_string("<%s>", tag);
  char *end = format_string("</%s>\n", tag);
  markup_raw(page, start);
  append_escaped(page, text, "<>&\"'", "&#%d;");
  markup_raw(page, end);
  free(start);
  free(end);
}

// In JSON these characters occur only inside strings, where \u escapes mean the same.
void markup_json(struct bytes *page, const json_t *value) {
  char *text = must(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(12)));
  append_escaped(page, text, "<>&", "\\u%04x");
  free(text);
}

void markup_digest(struct bytes *page, const char *content) {
  struct sha256_ctx context;
  uint8_t digest[SHA256_DIGEST_SIZE];
  char text[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE)];
  sha256_init(&context);
  sha256_update(&context, strlen(content), (const uint8_t *)content);
  sha256_digest(&context, sizeof digest, digest);
  base64_encode_raw(text, sizeof digest, digest);
  markup_raw(page, "'sha256-");
  bytes_append(page, text, sizeof text);
  markup_raw(page, "'");
}
