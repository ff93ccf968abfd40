// Tokens, strings and the parser's error messages.
#include "compiler/ir/text_lexer.h"

#include <stdarg.h>
#include <stdio.h>

#include "compiler/ir/text.h"
#include "compiler/ir/text_number.h"

void sn_fail_at(const struct sn_lexer *lexer, uint32_t line, const char *format, ...) {
  char cause[384];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  sn_fail(lexer->env, SINTER_ERROR_INPUT, "line %u: %s", line, cause);
}

void sn_fail_expected(const struct sn_lexer *lexer, const char *what) {
  if (lexer->kind == SN_TOKEN_END || lexer->kind == SN_TOKEN_NEWLINE) {
    sn_fail_at(lexer, lexer->line, "expected %s, but the %s ends", what,
               lexer->kind == SN_TOKEN_END ? "text" : "line");
  }
  sn_fail_at(lexer, lexer->line, "expected %s, found `%.*s`", what, SN_SPAN_ARGS(lexer->text));
}

// Past the end, NUL.
static char peek(const struct sn_lexer *lexer, size_t ahead) {
  return ahead < (size_t)(lexer->end - lexer->next) ? lexer->next[ahead] : '\0';
}

static bool at_line_end(const struct sn_lexer *lexer) {
  return lexer->next == lexer->end || *lexer->next == '\n' || *lexer->next == '\r';
}

static void take_newline(struct sn_lexer *lexer) {
  lexer->next += peek(lexer, 0) == '\r' && peek(lexer, 1) == '\n' ? 2 : 1;
  lexer->next_line++;
}

static void skip_space(struct sn_lexer *lexer, bool newlines_too) {
  for (;;) {
    char c = peek(lexer, 0);
    if (c == ' ' || c == '\t') {
      lexer->next++;
    } else if (c == ';' || (c == '/' && peek(lexer, 1) == '/')) {
      while (!at_line_end(lexer))
        lexer->next++;
    } else if (newlines_too && (c == '\n' || c == '\r')) {
      take_newline(lexer);
    } else {
      return;
    }
  }
}

bool sn_lexer_start(struct sn_lexer *lexer, struct sn_env *env, const char *text, size_t size) {
  text = size ? text : "";
  *lexer = (struct sn_lexer){.env = env, .next = text, .end = text + size, .next_line = 1};
  if (size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3))
    lexer->next += 3;
  skip_space(lexer, true);
  size_t magic = strlen(SN_TEXT_MAGIC);
  if (!peek(lexer, magic - 1) || sn_is_word_char(peek(lexer, magic)) ||
      !sn_span_is((struct sn_span){lexer->next, magic}, SN_TEXT_MAGIC))
    return false;
  lexer->next += magic;
  return true;
}

bool sn_looks_like_text(const void *input, size_t size) {
  struct sn_lexer lexer;
  return sn_lexer_start(&lexer, NULL, input, size);
}

// A point belongs to a number only before a digit, so that `1.0.xx` is a swizzled constant.
static void scan_word(struct sn_lexer *lexer) {
  lexer->next += *lexer->next == '-';
  bool is_number = sn_is_digit(peek(lexer, 0));
  for (char last = '\0';; last = *lexer->next++) {
    char c = peek(lexer, 0);
    bool joins = c == '.' || ((c == '-' || c == '+') && sn_lower(last) == 'e');
    if (!sn_is_word_char(c) && !(is_number && joins && sn_is_digit(peek(lexer, 1))))
      return;
  }
}

static void scan_identifier(struct sn_lexer *lexer) {
  char sigil = *lexer->next++;
  if (!sn_is_word_char(peek(lexer, 0)))
    sn_fail_at(lexer, lexer->line, "`%c` needs a name after it", sigil);
  while (sn_is_word_char(peek(lexer, 0)) || peek(lexer, 0) == '\'')
    lexer->next++;
}

static void scan_string(struct sn_lexer *lexer) {
  bool escaped = false;
  for (lexer->next++; escaped || peek(lexer, 0) != '"'; lexer->next++) {
    if (at_line_end(lexer))
      sn_fail_at(lexer, lexer->line, "the string has no closing quote");
    escaped = !escaped && *lexer->next == '\\';
  }
  lexer->next++;
}

static int scan_mark(struct sn_lexer *lexer) {
  unsigned char c = (unsigned char)*lexer->next++;
  if (c < ' ' || c > '~') {
    sn_fail_at(lexer, lexer->line, "unexpected byte 0x%02x%s", c,
               c > 0x7f ? ", which is not ASCII: a no-break space or a curly quote?" : "");
  }
  if (strchr("([<", c))
    lexer->open_brackets++;
  else if (strchr(")]>", c) && lexer->open_brackets)
    lexer->open_brackets--;
  return c;
}

static int scan(struct sn_lexer *lexer) {
  char c = peek(lexer, 0);
  if (lexer->next == lexer->end)
    return SN_TOKEN_END;
  if (at_line_end(lexer)) {
    take_newline(lexer);
    return SN_TOKEN_NEWLINE;
  }
  if (c == '-' && peek(lexer, 1) == '>') {
    lexer->next += 2;
    return SN_TOKEN_ARROW;
  }
  if (c == '-' || sn_is_word_char(c)) {
    scan_word(lexer);
    return SN_TOKEN_WORD;
  }
  if (c == '%' || c == '$' || c == '^') {
    scan_identifier(lexer);
    return c == '^' ? SN_TOKEN_LABEL : SN_TOKEN_IDENTIFIER;
  }
  if (c == '"') {
    scan_string(lexer);
    return SN_TOKEN_STRING;
  }
  return scan_mark(lexer);
}

void sn_advance(struct sn_lexer *lexer) {
  skip_space(lexer, lexer->open_brackets || lexer->kind == ',');
  const char *start = lexer->next;
  lexer->line = lexer->next_line;
  lexer->kind = scan(lexer);
  lexer->text = (struct sn_span){start, (size_t)(lexer->next - start)};
}

bool sn_accept(struct sn_lexer *lexer, int kind) {
  if (lexer->kind != kind)
    return false;
  sn_advance(lexer);
  return true;
}

bool sn_accept_word(struct sn_lexer *lexer, const char *word) {
  return sn_span_is(lexer->text, word) && sn_accept(lexer, SN_TOKEN_WORD);
}

void sn_expect(struct sn_lexer *lexer, char mark) {
  if (!sn_accept(lexer, mark))
    sn_fail_expected(lexer, (char[]){'`', mark, '`', '\0'});
}

// Reads the byte that `*at` starts, and moves past it.
static uint32_t take_byte(const struct sn_lexer *lexer, const char **at, const char *end) {
  static const char letters[] = "\"\\nrt";
  char c = *(*at)++;
  if (c != '\\')
    return (unsigned char)c;
  c = *(*at)++;
  const char *letter = memchr(letters, c, sizeof letters - 1);
  if (letter)
    return (unsigned char)"\"\\\n\r\t"[letter - letters];
  uint64_t byte;
  if (c != 'x' || end - *at < 2 ||
      !sn_read_number((struct sn_span){(char[]){'0', 'x', (*at)[0], (*at)[1]}, 4}, SN_SHAPE_U32,
                      &byte))
    sn_fail_at(lexer, lexer->line, "a string's escapes are \\\" \\\\ \\n \\r \\t and \\xHH");
  *at += 2;
  return (uint32_t)byte;
}

void sn_take_string(struct sn_lexer *lexer, struct sn_words *words) {
  if (lexer->kind != SN_TOKEN_STRING)
    sn_fail_expected(lexer, "a string");
  const char *end = lexer->text.start + lexer->text.size - 1;
  uint32_t word = 0;
  uint32_t shift = 0;
  for (const char *at = lexer->text.start + 1; at < end;) {
    word |= take_byte(lexer, &at, end) << shift;
    shift = (shift + 8) % 32;
    if (shift)
      continue;
    if (!(word >> 24))
      sn_fail_at(lexer, lexer->line, "a NUL ends the string early");
    sn_push(lexer->env, words, word);
    word = 0;
  }
  sn_push(lexer->env, words, word);
  sn_advance(lexer);
}
