#include "bench/check/amber/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"

#define BLANKS " \t\f\v"

bool lexer_read_file(const char *path, size_t limit, struct bytes *text, struct error *error) {
  if (!file_read(path, limit, text, error))
    return false;
  bytes_append(text, "", 0);
  if (memchr(text->data, 0, text->size)) {
    bytes_free(text);
    return FAIL_WITH(error,
                     "holds NUL bytes, so it is not text; if it is UTF-16, save it as UTF-8");
  }
  char *to = text->data;
  for (const char *from = to + (strncmp(to, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *from; from++) {
    if (*from != '\r')
      *to++ = *from;
    else if (from[1] != '\n')
      *to++ = '\n';
  }
  *to = '\0';
  text->size = (size_t)(to - text->data);
  return true;
}

// ---- Problems ----

PRINTF_LIKE(3, 0)
static void stop(struct lexer *lexer, enum verdict verdict, const char *format, va_list arguments) {
  if (!lexer_ok(lexer))
    return;
  struct error cause;
  vsnprintf(cause.text, sizeof cause.text, format, arguments);
  error_format(lexer->problem, "line %u: %s", lexer->line, cause.text);
  lexer->verdict = verdict;
  lexer->at = "";
}

void lexer_fail(struct lexer *lexer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  stop(lexer, VERDICT_FAIL, format, arguments);
  va_end(arguments);
}

void lexer_skip(struct lexer *lexer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  stop(lexer, VERDICT_SKIP, format, arguments);
  va_end(arguments);
}

void lexer_unexpected(struct lexer *lexer, const char *wanted) {
  struct word found = lexer_peek(lexer);
  if (!found.length) {
    lexer_fail(lexer, "expected %s before the end of the line", wanted);
    return;
  }
  if (found.text == lexer->miscased) {
    lexer_fail(lexer, "letter case matters: write \"%.*s\" as %s", SHOW_WORD(found), lexer->meant);
    return;
  }
  // A no-break space or a typographic minus looks right in the message too.
  bool ascii = true;
  for (size_t i = 0; i < found.length; i++)
    ascii &= (unsigned char)found.text[i] < 0x80;
  lexer_fail(lexer, "expected %s, found \"%.*s\"%s", wanted, SHOW_WORD(found),
             ascii ? "" : ", which is not ASCII");
}

// ---- Words ----

bool words_equal(struct word a, struct word b) {
  return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

bool words_differ_in_case(struct word a, struct word b) {
  return a.length == b.length && !words_equal(a, b) && strncasecmp(a.text, b.text, a.length) == 0;
}

bool word_is(struct word word, const char *text) {
  return words_equal(word, (struct word){text, strlen(text)});
}

char *word_string(struct word word) {
  return must(strndup(word.text, word.length));
}

bool word_is_number(struct word word) {
  return word.length && (isdigit((unsigned char)word.text[0]) || strchr("+-.", word.text[0]));
}

bool word_integer(struct word word, uint64_t *magnitude, bool *negative) {
  if (!word.length)
    return false;
  *negative = word.text[0] == '-';
  const char *digits = word.text + (*negative || word.text[0] == '+');
  if (!isdigit((unsigned char)digits[0]))
    return false;
  char *end;
  errno = 0;
  *magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
  return errno == 0 && end == word.text + word.length;
}

bool word_real(struct word word, double *value) {
  if (!word.length)
    return false;
  char *end;
  *value = strtod(word.text, &end);
  return end == word.text + word.length;
}

// ---- Statements ----

// Stops at a word or at the end of the statement.
static void skip_blanks(struct lexer *lexer) {
  for (;;) {
    lexer->at += strspn(lexer->at, BLANKS);
    if (*lexer->at == '#')
      lexer->at += strcspn(lexer->at, "\n");
    if (*lexer->at != '\\')
      return;
    const char *after = lexer->at + 1 + strspn(lexer->at + 1, BLANKS);
    if (*after != '\n')
      return;
    lexer->at = after + 1;
    lexer->line++;
  }
}

struct word lexer_peek(struct lexer *lexer) {
  skip_blanks(lexer);
  return (struct word){lexer->at, strcspn(lexer->at, BLANKS "\n#")};
}

bool lexer_more(struct lexer *lexer) {
  for (skip_blanks(lexer); *lexer->at == '\n'; skip_blanks(lexer)) {
    lexer->at++;
    lexer->line++;
  }
  return *lexer->at != '\0';
}

static void fail_unclosed(struct lexer *lexer, const char *block, unsigned line) {
  lexer->line = line;
  lexer_fail(lexer, "this %s has no END, in capitals", block);
}

bool lexer_more_in_block(struct lexer *lexer, const char *block, unsigned line) {
  if (lexer_more(lexer))
    return !lexer_accept(lexer, "END");
  fail_unclosed(lexer, block, line);
  return false;
}

void lexer_end_statement(struct lexer *lexer) {
  if (lexer_peek(lexer).length)
    lexer_unexpected(lexer, "the end of the line");
}

struct word lexer_word(struct lexer *lexer, const char *wanted) {
  struct word word = lexer_peek(lexer);
  if (!word.length)
    lexer_unexpected(lexer, wanted);
  lexer->at += word.length;
  return word;
}

bool lexer_accept(struct lexer *lexer, const char *keyword) {
  struct word word = lexer_peek(lexer);
  if (words_differ_in_case(word, (struct word){keyword, strlen(keyword)})) {
    lexer->miscased = word.text;
    lexer->meant = keyword;
  }
  if (!word_is(word, keyword))
    return false;
  lexer->at += word.length;
  return true;
}

void lexer_require(struct lexer *lexer, const char *keyword) {
  if (!lexer_accept(lexer, keyword))
    lexer_unexpected(lexer, keyword);
}

int lexer_accept_any(struct lexer *lexer, const char *const *keywords) {
  for (int i = 0; keywords[i]; i++)
    if (lexer_accept(lexer, keywords[i]))
      return i;
  return -1;
}

unsigned lexer_choice(struct lexer *lexer, const char *const *keywords, const char *wanted) {
  int choice = lexer_accept_any(lexer, keywords);
  if (choice >= 0)
    return (unsigned)choice;
  lexer_unexpected(lexer, wanted);
  return 0;
}

uint32_t lexer_integer(struct lexer *lexer, const char *wanted, uint32_t low, uint32_t high) {
  struct word word = lexer_peek(lexer);
  uint64_t value;
  bool negative;
  if (word_integer(word, &value, &negative) && !negative && value >= low && value <= high) {
    lexer->at += word.length;
    return (uint32_t)value;
  }
  struct error range;
  error_format(&range, "%s from %u to %u", wanted, low, high);
  lexer_unexpected(lexer, range.text);
  return 0;
}

double lexer_real(struct lexer *lexer, const char *wanted, bool *percent) {
  struct word word = lexer_peek(lexer);
  bool marked = percent && word.length && word.text[word.length - 1] == '%';
  double value;
  if (!word_real((struct word){word.text, word.length - marked}, &value)) {
    lexer_unexpected(lexer, wanted);
    return 0;
  }
  lexer->at += word.length;
  if (percent)
    *percent = marked || lexer_accept(lexer, "%");
  return value;
}

char *lexer_path(struct lexer *lexer) {
  skip_blanks(lexer);
  if (*lexer->at != '"')
    return word_string(lexer_word(lexer, "a file name"));
  struct word path = {lexer->at + 1, strcspn(lexer->at + 1, "\"\n")};
  if (path.text[path.length] == '"')
    lexer->at = path.text + path.length + 1;
  else
    lexer_fail(lexer, "the file name has no closing quote");
  return word_string(path);
}

struct word lexer_verbatim(struct lexer *lexer, const char *block) {
  lexer_end_statement(lexer);
  unsigned opened = lexer->line;
  const char *start = lexer->at + (*lexer->at == '\n');
  while (*lexer->at == '\n') {
    const char *line = ++lexer->at;
    lexer->line++;
    lexer->at += strspn(line, BLANKS);
    if (*lexer->at == 'E' && lexer_accept(lexer, "END"))
      return (struct word){start, (size_t)(line - start)};
    lexer->at += strcspn(lexer->at, "\n");
  }
  fail_unclosed(lexer, block, opened);
  return (struct word){"", 0};
}
