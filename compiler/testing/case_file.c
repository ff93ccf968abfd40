// A line that starts with `===` opens a case, and one that starts with `---` is a directive.
#include "compiler/testing/case_file.h"

#include <strings.h>

static bool at(const struct sn_case_reader *reader, const char *marker) {
  return !reader->error && !strncmp(reader->next, marker, strlen(marker));
}

static void refuse(struct sn_case_reader *reader, uint32_t line, const char *cause) {
  if (!reader->error)
    reader->error = test_format("line %u: %s", line, cause);
}

static void skip_line(struct sn_case_reader *reader) {
  reader->next += strcspn(reader->next, "\r\n");
  reader->next += *reader->next == '\r';
  reader->next += *reader->next == '\n';
  reader->line++;
}

static bool at_blank_or_comment(const struct sn_case_reader *reader) {
  const char *text = reader->next + strspn(reader->next, " \t");
  return strchr(";\r\n", *text) || !strncmp(text, "//", 2);
}

// The rest of the line after its marker, trimmed.
static char *take_marked_line(struct sn_case_reader *reader) {
  const char *start = reader->next + 3;
  start += strspn(start, " \t");
  size_t size = strcspn(start, "\r\n");
  while (size && strchr(" \t", start[size - 1]))
    size--;
  skip_line(reader);
  return test_format("%.*s", (int)size, start);
}

// Up to the next marker. Trailing blank lines and comments are left out: they lead to what follows.
static struct sn_lines take_lines(struct sn_case_reader *reader) {
  struct sn_lines lines = {reader->next, reader->next, reader->line};
  while (*reader->next && !reader->error && !at(reader, "===") && !at(reader, "---")) {
    bool counts = !at_blank_or_comment(reader);
    skip_line(reader);
    if (counts)
      lines.end = reader->next;
  }
  return lines;
}

static bool set_option(struct sn_file_case *test, const char *word, const char *rest) {
  if (!strcasecmp(word, "unwritable")) {
    test->unwritable = true;
    return !*rest;
  }
  if (!strcasecmp(word, "passes"))
    test->passes = rest;
  else if (!strcasecmp(word, "spirv"))
    test->spirv = rest;
  else
    return false;
  return *rest;
}

static enum sn_expectation expectation_named(const char *word, const char *rest) {
  if (!strcasecmp(word, "unchanged") && !*rest)
    return SN_EXPECT_UNCHANGED;
  if (!strcasecmp(word, "error") && *rest)
    return SN_EXPECT_ERROR;
  if (!strcasecmp(word, "expect") && (!*rest || !strcasecmp(rest, "module")))
    return *rest ? SN_EXPECT_MODULE : SN_EXPECT_TEXT;
  return SN_EXPECT_NOTHING_YET;
}

// Reads one directive and the lines under it.
static void read_directive(struct sn_case_reader *reader, struct sn_file_case *test) {
  uint32_t line = reader->line;
  char *word = take_marked_line(reader);
  char *rest = word + strcspn(word, " \t");
  if (*rest)
    *rest++ = '\0';
  rest += strspn(rest, " \t");
  struct sn_lines lines = take_lines(reader);
  enum sn_expectation expectation = expectation_named(word, rest);
  bool has_text = lines.end != lines.start;
  if (test->expectation) {
    refuse(reader, line, "a case ends with its expectation");
  } else if (expectation && test->name) {
    test->expectation = expectation;
    test->expected = lines;
    test->error = rest;
    if (has_text && (expectation == SN_EXPECT_UNCHANGED || expectation == SN_EXPECT_ERROR))
      refuse(reader, line, "only `--- expect` has text under it");
  } else if (!strcasecmp(word, "prelude") && !test->name && !test->prelude.start) {
    test->prelude = lines;
  } else if (!set_option(test, word, rest)) {
    refuse(reader, line, test_format("`--- %s` is unknown, misplaced or malformed", word));
  } else if (test->input.end != test->input.start) {
    refuse(reader, line, "options stand above the input");
  } else {
    test->input = lines;
  }
}

static void read_section(struct sn_case_reader *reader, struct sn_file_case *test) {
  test->input = take_lines(reader);
  while (at(reader, "---"))
    read_directive(reader, test);
}

struct sn_case_reader sn_read_case_file(const char *text) {
  struct sn_case_reader reader = {.next = text, .line = 1, .defaults.spirv = SN_TEST_SPIRV};
  if (at(&reader, "\xef\xbb\xbf"))
    reader.next += 3;
  read_section(&reader, &reader.defaults);
  if (reader.defaults.input.end != reader.defaults.input.start)
    refuse(&reader, reader.defaults.input.first, "text above the cases needs `--- prelude`");
  if (!at(&reader, "==="))
    refuse(&reader, reader.line, "the file has no case");
  return reader;
}

bool sn_next_case(struct sn_case_reader *reader, struct sn_file_case *test) {
  if (!at(reader, "==="))
    return false;
  *test = reader->defaults;
  test->line = reader->line;
  test->name = take_marked_line(reader);
  read_section(reader, test);
  if (!*test->name)
    refuse(reader, test->line, "the case needs a name");
  if (!test->passes)
    refuse(reader, test->line, "the case needs `--- passes`");
  if (!test->expectation)
    refuse(reader, test->line, "the case needs `--- expect`, `--- unchanged` or `--- error`");
  return !reader->error;
}

// Appends `lines` to `text`, after as many empty lines as put them where the file has them.
static char *append_in_place(char *text, struct sn_lines lines) {
  uint32_t line = 1;
  for (const char *c = text; *c; c++)
    line += *c == '\n';
  int padding = lines.first > line ? (int)(lines.first - line) : 0;
  size_t size = strlen(text);
  text = test_format("%s%*s%.*s", text, padding, "", (int)(lines.end - lines.start), lines.start);
  memset(text + size, '\n', padding);
  return text;
}

const char *sn_case_text(const struct sn_file_case *test, bool with_prelude, struct sn_lines body) {
  char *text = test_format("sinter-ir 1 spirv %s\n", test->spirv);
  if (with_prelude && test->prelude.start)
    text = append_in_place(text, test->prelude);
  return append_in_place(text, body);
}
