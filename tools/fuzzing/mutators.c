// Mutations that keep a text's syntax, so that most inputs get past the parser to what lies behind.
// Each replaces one span of the text, mostly with another span of the same text.
#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tools/fuzzing/fuzz.h"

#define PICK(text, array) span_of((array)[below(text, sizeof(array) / sizeof *(array))])

enum { TRIES = 32 }; // to find a span of the kind that is wanted

struct text {
  char *start;
  char *end;
  char *limit;
  unsigned random;
};

struct span {
  const char *start;
  const char *end;
};

static size_t below(struct text *text, size_t limit) {
  return (size_t)rand_r(&text->random) % limit;
}

static const char *anywhere(struct text *text) {
  return text->start + below(text, (size_t)(text->end - text->start));
}

static struct span span_of(const char *string) {
  return (struct span){string, string + strlen(string)};
}

// Does nothing if there is no room.
static void replace(struct text *text, struct span old, struct span new) {
  ptrdiff_t size = new.end - new.start;
  ptrdiff_t growth = size - (old.end - old.start);
  char *copy = growth <= text->limit - text->end ? malloc((size_t)size + 1) : NULL;
  if (!copy)
    return;
  char *at = text->start + (old.start - text->start);
  memcpy(copy, new.start, (size_t)size);
  memmove(at + size, old.end, (size_t)(text->end - old.end));
  memcpy(at, copy, (size_t)size);
  text->end += growth;
  free(copy);
}

static size_t mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed,
                     void (*edit)(struct text *)) {
  struct text text = {(char *)data, (char *)data + size, (char *)data + max_size, seed};
  if (!size || size > max_size || below(&text, 4) == 0)
    return LLVMFuzzerMutate(data, size, max_size);
  edit(&text);
  return (size_t)(text.end - text.start);
}

// ---- Lines of words ----

static bool is_in_word(char c) {
  return isalnum((unsigned char)c) || (c && strchr("_.%$-", c));
}

static bool is_in_line(char c) {
  return c != '\n';
}

static struct span some_run(struct text *text, bool (*belongs)(char)) {
  const char *at = anywhere(text);
  struct span span = {at, at};
  while (span.start > text->start && belongs(span.start[-1]))
    span.start--;
  while (span.end < text->end && belongs(*span.end))
    span.end++;
  return span;
}

static struct span some_line(struct text *text) {
  struct span line = some_run(text, is_in_line);
  line.end += line.end < text->end;
  return line;
}

static char kind_of(struct span word) {
  unsigned char first = word.start < word.end ? *word.start : 0;
  return isdigit(first) ? '0' : isupper(first) ? 'A' : islower(first) ? 'a' : (char)first;
}

static struct span some_word_like(struct text *text, char kind) {
  struct span word = some_run(text, is_in_word);
  for (int i = 0; i < TRIES && kind_of(word) != kind; i++)
    word = some_run(text, is_in_word);
  return word;
}

static void edit_words(struct text *text) {
  static const char *const numbers[] = {
      "0",  "1",  "2",   "3",     "4",     "5",          "8",          "16",         "31", "32",
      "64", "-1", "255", "65535", "65536", "2147483647", "2147483648", "4294967295", "0.5"};
  struct span line = some_line(text);
  struct span word = some_run(text, is_in_word);
  switch (below(text, 8)) {
  case 0:
    replace(text, line, span_of(""));
    break;
  case 1:
    replace(text, (struct span){line.start, line.start}, some_line(text));
    break;
  case 2:
    replace(text, line, some_line(text));
    break;
  case 3:
    word = some_word_like(text, '0');
    replace(text, word, PICK(text, numbers));
    break;
  default:
    replace(text, word, some_word_like(text, kind_of(word)));
  }
}

size_t fuzz_mutate_words(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return mutate(data, size, max_size, seed, edit_words);
}

// ---- JSON ----

// What follows some colon or opening bracket. One inside a string only makes a duller mutation.
static struct span some_value(struct text *text) {
  const char *at = anywhere(text);
  while (at < text->end && *at != ':' && *at != '[')
    at++;
  at += at < text->end;
  struct span value = {at, at};
  bool is_quoted = false;
  for (int depth = 0; value.end < text->end; value.end++) {
    char c = *value.end;
    is_quoted ^= c == '"';
    depth += is_quoted ? 0 : (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth < 0 || (c == ',' && !depth && !is_quoted))
      break;
  }
  return value;
}

static void edit_json(struct text *text) {
  static const char *const values[] = {"null",
                                       "true",
                                       "[]",
                                       "{}",
                                       "[{}]",
                                       "[[]]",
                                       "\"\"",
                                       "\"\\n\"",
                                       "0",
                                       "1",
                                       "-1",
                                       "0.5",
                                       "1e300",
                                       "-1e300",
                                       "4294967296",
                                       "1000000000000000",
                                       "500000000000000000",
                                       "9223372036854775807",
                                       "-9223372036854775808"};
  struct span value = some_value(text);
  switch (below(text, 8)) {
  case 0: // another element, where this is one
    replace(text, (struct span){value.end, value.end}, span_of(","));
    if (value.end < text->end)
      replace(text, (struct span){value.end + 1, value.end + 1}, value);
    break;
  case 1: // its key becomes one that no reader knows
    if (value.start - text->start >= 3)
      replace(text, (struct span){value.start - 3, value.start - 2}, span_of("?"));
    break;
  case 2:
  case 3:
    replace(text, value, some_value(text));
    break;
  default:
    replace(text, value, PICK(text, values));
  }
}

size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return mutate(data, size, max_size, seed, edit_json);
}
