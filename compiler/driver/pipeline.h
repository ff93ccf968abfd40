// What one compile does, from the context's input to its output.
#ifndef SN_DRIVER_PIPELINE_H
#define SN_DRIVER_PIPELINE_H

#include "compiler/driver/context.h"

void sn_run_pipeline(sinter_context *c);

// The steps that targets share. Reading takes the ordinal of sn_read_options, and returns how many
// entry points it could choose from. The chosen passes are those of -O, or of `passes`.
uint32_t sn_read_input(sinter_context *c, uint32_t ordinal);
void sn_run_chosen_passes(sinter_context *c);
void sn_write_text(sinter_context *c);

// driver/stage_name.c: as Mesa abbreviates it, which is what shader-db's scripts expect.
const char *sn_stage_name(uint32_t execution_model);
// The execution model that the options give as the next stage. Fails on a name that is none.
uint32_t sn_next_stage(sinter_context *c);

// driver/optimise.c: all that -O runs between reading and writing.
void sn_optimise(sinter_context *c);

// driver/lower_machine.c: all that runs between the reader or -O, and instruction selection.
void sn_lower_for_machine(sinter_context *c, bool is_unfused);

// driver/target_spirv.c
void sn_finish_spirv(sinter_context *c);

// The part of sn_read_input for IR text.
void sn_read_text(sinter_context *c);

#endif
