// Writes a case's expectation from the output of its passes.
#ifndef SN_TESTING_EXPECTATION_H
#define SN_TESTING_EXPECTATION_H

#include "compiler/testing/case_file.h"

// The directive and its text, in the shortest form that reads back as `output`, a printed module.
const char *sn_write_expectation(const struct sn_file_case *test, const char *output);

#endif
