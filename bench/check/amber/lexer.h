// The words of an AmberScript. A statement is a line, which a final backslash continues.
//
// The first problem sticks: after it the text seems to have ended, and every reader returns zero or
// an empty word. So a parser can read a whole statement and ask once whether it was right.
#ifndef BENCH_CHECK_AMBER_LEXER_H
#define BENCH_CHECK_AMBER_LEXER_H

#include "bench/check/runners.h"

struct word {
  const char *text; // not terminated
  size_t length;    // 0: the statement has ended
};

// The arguments of a "%.*s" that shows a word, or the start of a long one.
#define SHOW_WORD(word) (int)((word).length < 60 ? (word).length : 60), (word).text

struct lexer {
  const char *at; // within text that lexer_read_file gave
  unsigned line;
  enum verdict verdict; // PASS until there is a problem
  struct error *problem;
  const char *miscased; // the latest word that was a keyword but for its letter case
  const char *meant;    // that keyword
};

// Reads a text file, without its byte-order mark and with every line ending as "\n".
bool lexer_read_file(const char *path, size_t limit, struct bytes *text, struct error *error);

static inline bool lexer_ok(const struct lexer *lexer) {
  return lexer->verdict == VERDICT_PASS;
}

// The script is wrong, or it is right but asks for more than is implemented.
void lexer_fail(struct lexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);
void lexer_skip(struct lexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails, saying that `wanted` should stand where the next word does.
void lexer_unexpected(struct lexer *lexer, const char *wanted);

// Moves over empty lines and comments. False at the end of the text.
bool lexer_more(struct lexer *lexer);

// The same within a block that was opened on `line`. False once it has taken the block's END.
bool lexer_more_in_block(struct lexer *lexer, const char *block, unsigned line);

// Fails unless the statement has no words left.
void lexer_end_statement(struct lexer *lexer);

struct word lexer_peek(struct lexer *lexer);
struct word lexer_word(struct lexer *lexer, const char *wanted);

// Takes the next word if it is this one.
bool lexer_accept(struct lexer *lexer, const char *keyword);
void lexer_require(struct lexer *lexer, const char *keyword);

// Takes the next word if it is in a null-terminated list, and gives its position; otherwise -1.
int lexer_accept_any(struct lexer *lexer, const char *const *keywords);
unsigned lexer_choice(struct lexer *lexer, const char *const *keywords, const char *wanted);

// A decimal or hexadecimal integer from `low` to `high`.
uint32_t lexer_integer(struct lexer *lexer, const char *wanted, uint32_t low, uint32_t high);

// A number, and whether a percent sign follows it; with a null `percent`, none may.
double lexer_real(struct lexer *lexer, const char *wanted, bool *percent);

// A word or a quoted string, as a new string.
char *lexer_path(struct lexer *lexer);

// The lines after this statement, as they stand, up to one that starts with END.
struct word lexer_verbatim(struct lexer *lexer, const char *block);

bool word_is(struct word word, const char *text);
bool words_equal(struct word a, struct word b);
bool words_differ_in_case(struct word a, struct word b); // and in nothing else
bool word_is_number(struct word word);
char *word_string(struct word word);

// False if the word is no integer of 64 bits and a sign.
bool word_integer(struct word word, uint64_t *magnitude, bool *negative);
bool word_real(struct word word, double *value);

#endif
