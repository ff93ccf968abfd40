// Cuts a .sir file into its cases. docs/file-tests.md describes the format.
#ifndef SN_TESTING_CASE_FILE_H
#define SN_TESTING_CASE_FILE_H

#include "compiler/testing/fixture.h"

// Whole lines of the file.
struct sn_lines {
  const char *start;
  const char *end;
  uint32_t first; // the number of the first
};

enum sn_expectation {
  SN_EXPECT_NOTHING_YET,
  SN_EXPECT_UNCHANGED,
  SN_EXPECT_TEXT,   // after the prelude
  SN_EXPECT_MODULE, // without the prelude
  SN_EXPECT_ERROR,
};

struct sn_file_case {
  const char *name;
  uint32_t line;

  // Options. Those above the first case are every case's defaults.
  const char *passes;
  const char *spirv;
  bool unwritable;

  struct sn_lines prelude;
  struct sn_lines input;
  enum sn_expectation expectation;
  struct sn_lines expected; // starts where the line after the directive does
  const char *error;
};

// Walks a file's text, which must outlive the cases.
struct sn_case_reader {
  const char *next;
  uint32_t line;
  struct sn_file_case defaults;
  const char *error; // "line N: cause"; once it is set, no more cases come
};

struct sn_case_reader sn_read_case_file(const char *text);
bool sn_next_case(struct sn_case_reader *reader, struct sn_file_case *test);

// A module's text: the header, the prelude if asked for, and `body`, each on its line of the file.
const char *sn_case_text(const struct sn_file_case *test, bool with_prelude, struct sn_lines body);

#endif
