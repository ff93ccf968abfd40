// What must hold for any bytes that are given to Sinter as SPIR-V.
#ifndef SN_TESTING_ANY_MODULE_H
#define SN_TESTING_ANY_MODULE_H

#include "compiler/include/sinter.h"

// The header's reserved word picks the options, so that a mutation can vary them. 0 is plain -O.
enum { SN_OPTIONS_WORD = 4 };

// Compiles for every target. Returns the promise that was broken, with sinter_error telling more,
// or null. `accepted` counts the targets that gave output.
const char *sn_try_any_module(sinter_context *context, const void *input, size_t size,
                              uint32_t *accepted);

#endif
