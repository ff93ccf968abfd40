// What one compile does, from the context's input to its output.
#ifndef SN_DRIVER_PIPELINE_H
#define SN_DRIVER_PIPELINE_H

#include "compiler/driver/context.h"

void sn_run_pipeline(sinter_context *c);

// driver/optimise.c: all that -O runs between reading and writing.
void sn_optimise(sinter_context *c);

// driver/lower_machine.c: all that runs between the reader or -O, and instruction selection.
void sn_lower_for_machine(sinter_context *c);

// driver/target_spirv.c
void sn_finish_spirv(sinter_context *c);

#endif
