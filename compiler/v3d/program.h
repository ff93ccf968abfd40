// The two ends of the back end: what it accepts, and the binary that it writes.
#ifndef SN_V3D_PROGRAM_H
#define SN_V3D_PROGRAM_H

#include "compiler/ir/ir.h"
#include "compiler/v3d/backend.h"

// Refuses a stage or a capability that the GPU lacks.
void sn_v3d_admit(const struct sn_module *m, sn_value entry_point);

// The machine program lives in `heap`. `most_registers` is the user's limit, or 0.
void sn_v3d_init(struct sn_v3d *v, struct sn_env *env, struct sn_heap *heap, uint32_t stage,
                 uint32_t most_registers);

// Deletes a vertex shader's stores to the outputs that binning does not need.
bool sn_v3d_keep_coordinates(struct sn_module *m, sn_value entry_point);

// Fills the machine program from a module that has been lowered for it.
void sn_v3d_select(struct sn_v3d *v, struct sn_module *m, sn_value entry_point);

// Encodes the words, and appends the program to `out` as binary.h says.
const struct sn_v3d_program *sn_v3d_write(struct sn_v3d *v, const char *name, struct sn_arena *out);

// Fails if a written program breaks one of the hardware's restrictions on instructions.
void sn_v3d_validate(struct sn_env *env, const struct sn_v3d_program *program);

enum { SN_V3D_STATISTICS = 10 };

// After sn_v3d_write. A coordinate variant fills the last two alone, and any other zeroes them.
void sn_v3d_count(const struct sn_v3d *v, const struct sn_v3d_program *written,
                  sinter_statistic statistics[SN_V3D_STATISTICS]);

#endif
