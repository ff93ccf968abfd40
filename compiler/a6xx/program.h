// The two ends of the back end: what it accepts, and the binary that it writes.
#ifndef SN_A6XX_PROGRAM_H
#define SN_A6XX_PROGRAM_H

#include "compiler/a6xx/backend.h"
#include "compiler/ir/ir.h"

// Refuses a stage or a capability that the GPU, or this back end, lacks.
void sn_a6xx_admit(const struct sn_module *m, sn_value entry_point);

// The machine program lives in `heap`.
void sn_a6xx_init(struct sn_a6xx *a, struct sn_env *env, struct sn_heap *heap, uint32_t stage);

// Before selection: makes a vertex or evaluation shader feed a control or geometry shader, if it
// can come before one. `next_stage` is an execution model.
void sn_a6xx_chain_to(struct sn_a6xx *a, uint32_t next_stage);

// Fills the machine program from a module that has been lowered for it.
void sn_a6xx_select(struct sn_a6xx *a, struct sn_module *m, sn_value entry_point);

// During selection: the register limit, should the shader turn out to have a barrier.
uint32_t sn_a6xx_sure_units(const struct sn_a6xx *a);

// After selection: sets the wave size and the register limit.
void sn_a6xx_plan_waves(struct sn_a6xx *a);

// Encodes the program, and appends it to `out` as binary.h says.
const struct sn_a6xx_program *sn_a6xx_write(struct sn_a6xx *a, const char *name,
                                            struct sn_arena *out);

enum { SN_A6XX_STATISTICS = 14 };

// After sn_a6xx_write.
void sn_a6xx_count(const struct sn_a6xx *a, sinter_statistic statistics[SN_A6XX_STATISTICS]);

#endif
