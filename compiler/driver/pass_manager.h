// Runs passes: measures each, drops the analyses it does not keep, frees its scratch memory, and
// validates or prints after it on request.
#ifndef SN_DRIVER_PASS_MANAGER_H
#define SN_DRIVER_PASS_MANAGER_H

#include "compiler/driver/context.h"

enum sn_pass {
#define X(enumerator, ...) SN_PASS_##enumerator,
#include "compiler/driver/moves.def"
#include "compiler/driver/passes.def"
#undef X
  SN_PASS_COUNT
};

// Returns whether the pass changed the module.
bool sn_run_pass(sinter_context *c, enum sn_pass pass);

// Frees the nodes that the last compile left.
void sn_tear_down(sinter_context *c);

// For the steps that are not in the table: reading and writing.
void sn_begin_pass(sinter_context *c, const char *name);
void sn_end_pass(sinter_context *c, const char *name, bool changed);

// Ends a pass over a machine program, in place of sn_end_pass.
struct sn_machine;
void sn_end_machine_pass(sinter_context *c, struct sn_machine *p, const char *name, bool changed);

const char *sn_name_of_pass(enum sn_pass pass);

#endif
