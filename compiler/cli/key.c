// Parses a compile key: statements of a few words, ended by a line break or a semicolon.
#include "compiler/cli/key.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cli/files.h"
#include "compiler/cli/message.h"

#define SPACES " \t\r,"
enum { ALL_COMPONENTS = 0xf, MOST_CLIP_DISTANCES = 8 };

struct key_parser {
  const char *source; // for messages
  size_t line;
  char *rest; // of the statement
  sinter_key *key;
  sinter_binding *bindings;
  bool lists_varyings;
  bool lists_targets;
  uint32_t attributes; // a bit for each location that has been given a format
};

static const char *next_word(struct key_parser *parser) {
  const char *word = strtok_r(NULL, SPACES, &parser->rest);
  return word ? word : "";
}

static bool expected(const struct key_parser *parser, const char *what, const char *word) {
  char shown[61] = "";
  bool is_plain = true;
  for (size_t i = 0; word[i] && i + 1 < sizeof shown; i++) {
    shown[i] = isprint((unsigned char)word[i]) ? word[i] : '?';
    is_plain &= shown[i] == word[i];
  }
  complain(stderr, "%s:%zu: expected %s, not %s%s%s%s", parser->source, parser->line, what,
           *word ? "'" : "the end", shown, *word ? "'" : "",
           is_plain ? "" : ", which is not plain ASCII");
  return false;
}

static bool read_number(const char *word, uint32_t most, uint32_t *number) {
  char *end;
  unsigned long long value = strtoull(word, &end, 10);
  *number = (uint32_t)value;
  return isdigit((unsigned char)*word) && !*end && value <= most;
}

struct format {
  uint8_t components;
  bool is_narrow; // a 16-bit float can hold each; letters make it neither this nor wide
  bool is_wide;
};

// Of "xz", "rgb" or a VkFormat such as "b8g8r8a8_unorm"; no components if it is none of these.
static struct format format_of(const char *word) {
  static const char prefix[] = "vk_format_";
  word += strncmp(word, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
  bool is_format = *word && isdigit((unsigned char)word[1]);
  const char *letters = is_format ? "rgba" : "rgbaxyzw";
  unsigned long narrow_bits = strstr(word, "_sfloat") ? 16 : 11;
  struct format format = {0};
  while (*word && !(is_format && *word == '_')) {
    const char *letter = strchr(letters, *word);
    size_t digits = strspn(word + 1, "0123456789");
    if ((!letter && !(is_format && *word == 'e')) || is_format != (digits > 0))
      return (struct format){0};
    format.components |= letter ? 1U << (letter - letters) % 4 : 0;
    format.is_wide |= strtoul(word + 1, NULL, 10) > narrow_bits;
    word += 1 + digits;
  }
  format.is_narrow = is_format && !format.is_wide;
  return format;
}

// LOCATION [COMPONENTS...], where the components default to all four.
static bool read_location(struct key_parser *parser, const char *word, uint32_t *location,
                          struct format *all) {
  _Static_assert(SINTER_KEY_LOCATIONS == 32, "the message gives the limit");
  if (!read_number(word, SINTER_KEY_LOCATIONS - 1, location))
    return expected(parser, "a location from 0 to 31", word);
  *all = (struct format){0};
  while (*(word = next_word(parser))) {
    struct format format = format_of(word);
    if (!format.components)
      return expected(parser, "components such as xy or rgb, or a colour format", word);
    all->components |= format.components;
    all->is_narrow |= format.is_narrow;
    all->is_wide |= format.is_wide;
  }
  all->components = all->components ? all->components : ALL_COMPONENTS;
  return true;
}

static bool parse_attribute(struct key_parser *parser) {
  const char *word = next_word(parser);
  uint32_t location;
  struct format format;
  if (!read_location(parser, word, &location, &format))
    return false;
  if (parser->attributes >> location & 1)
    return expected(parser, "a location that has no format yet", word);
  parser->attributes |= 1U << location;
  parser->key->missing_attributes[location] = ALL_COMPONENTS & ~format.components;
  return true;
}

// From a kind's first statement on, all of that kind that is not listed is dead.
static bool parse_live(struct key_parser *parser, bool *is_listed, uint8_t *dead) {
  if (!*is_listed)
    memset(dead, ALL_COMPONENTS, SINTER_KEY_LOCATIONS);
  *is_listed = true;
  const char *word = next_word(parser);
  uint32_t location;
  struct format format;
  if (strcmp(word, "none") == 0)
    return true;
  if (!read_location(parser, word, &location, &format))
    return false;
  dead[location] &= ~format.components;
  if (dead == parser->key->dead_targets) {
    parser->key->narrow_targets |= (uint32_t)format.is_narrow << location;
    parser->key->wide_targets |= (uint32_t)format.is_wide << location;
  }
  return true;
}

static bool parse_clip(struct key_parser *parser) {
  const char *word = next_word(parser);
  uint32_t count;
  if (!read_number(word, MOST_CLIP_DISTANCES, &count))
    return expected(parser, "a number of clip distances from 0 to 8", word);
  parser->key->clip_distances = (uint8_t)count;
  return true;
}

static bool parse_binding(struct key_parser *parser) {
  uint32_t numbers[3];
  for (size_t i = 0; i < 3; i++) {
    const char *word = next_word(parser);
    if (!read_number(word, UINT32_MAX, &numbers[i]))
      return expected(parser, "the numbers of a set, a binding and a slot", word);
  }
  const char *word = next_word(parser);
  if (*word && strcmp(word, "combined") != 0)
    return expected(parser, "'combined' or the end", word);
  parser->bindings[parser->key->binding_count++] =
      (sinter_binding){numbers[0], numbers[1], numbers[2], *word != '\0'};
  parser->key->bindings = parser->bindings;
  return true;
}

static bool parse_words(struct key_parser *parser, const char *word) {
  if (strcmp(word, "binding") == 0)
    return parse_binding(parser);
  if (strcmp(word, "attribute") == 0)
    return parse_attribute(parser);
  if (strcmp(word, "varying") == 0)
    return parse_live(parser, &parser->lists_varyings, parser->key->dead_varyings);
  if (strcmp(word, "target") == 0)
    return parse_live(parser, &parser->lists_targets, parser->key->dead_targets);
  if (strcmp(word, "clip") == 0)
    return parse_clip(parser);
  if (strcmp(word, "no-points") == 0)
    parser->key->no_points = true;
  else if (strcmp(word, "robust") == 0)
    parser->key->robust = true;
  else
    return expected(parser, "binding, attribute, varying, target, clip, no-points or robust", word);
  return true;
}

static bool parse_line(struct key_parser *parser, char *line) {
  line[strcspn(line, "#")] = '\0';
  for (char *statement; (statement = strtok_r(NULL, ";", &line));) {
    const char *word = strtok_r(statement, SPACES, &parser->rest);
    if (word && !parse_words(parser, word))
      return false;
    if (word && *(word = next_word(parser)))
      return expected(parser, "the end of the statement", word);
  }
  return true;
}

static int compare_bindings(const void *left, const void *right) {
  const sinter_binding *a = left;
  const sinter_binding *b = right;
  if (a->set != b->set)
    return a->set < b->set ? -1 : 1;
  return (a->binding > b->binding) - (a->binding < b->binding);
}

// In lower case, with each line ended by a NUL whichever way it was ended before.
static char *split_lines(const char *text, size_t *size) {
  char *copy = or_exit(calloc(*size + 1, 1));
  size_t length = 0;
  for (size_t i = 0; i < *size; i++) {
    if (text[i] == '\n' && i && text[i - 1] == '\r')
      continue;
    copy[length++] = (char)(text[i] == '\n' || text[i] == '\r' ? 0 : tolower((uint8_t)text[i]));
  }
  *size = length;
  return copy;
}

static sinter_key *parse_key(const char *source, const char *text, size_t size) {
  static const char mark[] = "\xef\xbb\xbf";
  if (size && memchr(text, '\0', size)) {
    complain(stderr, "%s: a key must be text in UTF-8, and this is binary or UTF-16", source);
    return NULL;
  }
  size_t most_bindings = size / strlen("binding 0 0 0");
  sinter_key *key = or_exit(calloc(1, sizeof *key + most_bindings * sizeof(sinter_binding)));
  key->size = sizeof *key;
  struct key_parser parser = {.source = source, .key = key, .bindings = (void *)(key + 1)};
  char *lines = split_lines(text, &size);
  bool good = true;
  for (size_t at = strncmp(lines, mark, strlen(mark)) == 0 ? strlen(mark) : 0; good && at < size;) {
    char *line = lines + at;
    at += strlen(line) + 1;
    parser.line++;
    good = parse_line(&parser, line);
  }
  free(lines);
  qsort(parser.bindings, key->binding_count, sizeof *parser.bindings, compare_bindings);
  if (good)
    return key;
  free(key);
  return NULL;
}

sinter_key *key_from_text(const char *text) {
  return parse_key("--key", text, strlen(text));
}

sinter_key *key_from_file(const char *path) {
  struct read_buffer file = {0};
  int error = read_input(&file, path);
  if (error)
    complain(stderr, "%s: cannot read the key: %s", path, strerror(error));
  sinter_key *key = error ? NULL : parse_key(path, file.bytes, file.size);
  free(file.bytes);
  return key;
}
