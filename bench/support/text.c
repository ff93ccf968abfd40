// Formats quantities to three significant digits, and escapes what a terminal or JSON cannot hold.
#include "bench/support/text.h"

#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "bench/support/memory.h"

static int decimals_for(double value) {
  return value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
}

static struct label scaled_label(double value, double step, const char *const units[4]) {
  size_t unit = 0;
  for (; unit < 3 && value >= step - 0.5; unit++)
    value /= step;
  struct label label;
  snprintf(label.text, sizeof label.text, "%.*f %s", unit ? decimals_for(value) : 0, value,
           units[unit]);
  return label;
}

struct label time_label(double nanoseconds) {
  return scaled_label(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

struct label bytes_label(double bytes) {
  return scaled_label(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB"});
}

struct label count_label(int64_t count) {
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%" PRId64, count);
  struct label label = {""};
  char *next = label.text;
  for (int i = 0; i < length; i++) {
    if (i > (count < 0) && (length - i) % 3 == 0)
      *next++ = ',';
    *next++ = digits[i];
  }
  return label;
}

struct label ratio_label(double ratio) {
  struct label label;
  snprintf(label.text, sizeof label.text, "%.*fx", ratio < 1.9995 ? 3 : decimals_for(ratio), ratio);
  return label;
}

struct label percent_label(double part, double whole) {
  struct label label = {"-"};
  if (whole != 0)
    snprintf(label.text, sizeof label.text, "%.1f%%", 100 * part / whole);
  return label;
}

struct label plural_label(size_t count, const char *noun) {
  struct label label = count_label((int64_t)count);
  size_t used = strlen(label.text);
  snprintf(label.text + used, sizeof label.text - used, " %s%s", noun, count == 1 ? "" : "s");
  return label;
}

static bool is_continuation(unsigned char byte) {
  return (byte & 0xc0) == 0x80;
}

// The length of the printable character that starts `text`, or 0. The ranges of the second byte
// leave out C1 controls, overlong forms, surrogates and all past U+10FFFF.
static size_t printable_length(const unsigned char *text) {
  unsigned char lead = text[0];
  if (lead < 0x80)
    return lead >= ' ' && lead != 0x7f;
  if (lead < 0xc2 || lead > 0xf4)
    return 0;
  unsigned char low = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned char high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (text[1] < low || text[1] > high)
    return 0;
  size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (size_t i = 2; i < length; i++)
    if (!is_continuation(text[i]))
      return 0;
  return length;
}

char *text_printable(const char *text) {
  struct bytes copy = {0};
  bytes_append(&copy, "", 0);
  for (const unsigned char *next = (const unsigned char *)text; *next;) {
    size_t length = printable_length(next);
    if (length) {
      bytes_append(&copy, next, length);
      next += length;
    } else {
      char escape[5];
      snprintf(escape, sizeof escape, "\\x%02x", *next++);
      bytes_append(&copy, escape, 4);
    }
  }
  return copy.data;
}

size_t text_width(const char *text) {
  // The process stays in the C locale, so that numbers print alike everywhere.
  static locale_t utf8;
  if (!utf8)
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t before = uselocale(utf8);
  size_t width = 0;
  for (; *text; text++) {
    wchar_t character = 0;
    if (is_continuation((unsigned char)*text))
      continue;
    bool is_valid = mbrtowc(&character, text, MB_LEN_MAX, &(mbstate_t){0}) <= MB_LEN_MAX;
    width += is_valid && wcwidth(character) >= 0 ? (size_t)wcwidth(character) : 1;
  }
  uselocale(before);
  return width;
}
