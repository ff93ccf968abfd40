// Runs the cases of a .sir file through the public interface.
#ifndef SN_TESTING_JUDGE_H
#define SN_TESTING_JUDGE_H

#include "compiler/testing/case_file.h"

// Null if the case passes, and otherwise why not.
const char *sn_judge_case(sinter_context *context, const struct sn_file_case *test);

// The file's text, with each expected text that is wrong replaced by what the passes give. Cases
// that pass, that expect an error or that do not compile stay as they were written.
const char *sn_regenerate_cases(sinter_context *context, const char *text);

#endif
