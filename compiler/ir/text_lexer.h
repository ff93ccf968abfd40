// Cuts text into tokens, one ahead of the parser. A line's end is a token, except inside (), [] or
// <> and after a comma.
#ifndef SN_IR_TEXT_LEXER_H
#define SN_IR_TEXT_LEXER_H

#include "compiler/ir/text_syntax.h"

// A punctuation mark is its own kind.
enum sn_token_kind {
  SN_TOKEN_END,
  SN_TOKEN_NEWLINE = '\n',
  SN_TOKEN_WORD = 256, // or a number
  SN_TOKEN_IDENTIFIER, // %x or $x
  SN_TOKEN_LABEL,      // ^x
  SN_TOKEN_STRING,     // with its quotes, and its escapes still in it
  SN_TOKEN_ARROW,
};

struct sn_lexer {
  struct sn_env *env;
  const char *next;
  const char *end;
  uint32_t next_line;
  uint32_t open_brackets;
  // The current token.
  int kind;
  struct sn_span text;
  uint32_t line;
};

// For "%.*s": at most the start of a long span.
#define SN_SPAN_ARGS(span) (int)SN_MIN((span).size, 80), (span).start

// Moves past the header's first word, or returns false if something else comes first. Reads no
// token, and so cannot fail.
bool sn_lexer_start(struct sn_lexer *lexer, struct sn_env *env, const char *text, size_t size);
void sn_advance(struct sn_lexer *lexer);

// Each takes the current token if it matches.
bool sn_accept(struct sn_lexer *lexer, int kind);
bool sn_accept_word(struct sn_lexer *lexer, const char *word);
void sn_expect(struct sn_lexer *lexer, char mark);

// Takes a string token, and appends it as SPIR-V's words.
void sn_take_string(struct sn_lexer *lexer, struct sn_words *words);

_Noreturn void sn_fail_at(const struct sn_lexer *lexer, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
_Noreturn void sn_fail_expected(const struct sn_lexer *lexer, const char *what)
    __attribute__((cold));

#endif
