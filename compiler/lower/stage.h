// What the passes that lower an entry point share: its stage, and its end.
#ifndef SN_LOWER_STAGE_H
#define SN_LOWER_STAGE_H

#include "compiler/ir/ir.h"

enum { SN_NO_STAGE = INT32_MAX };

// The two built-ins that lower-emits adds, which SPIR-V does not have, and the one flag.
enum { SN_BUILT_IN_OUTPUT_VERTEX = 0xfffe, SN_BUILT_IN_VERTEX_FLAGS = 0xffff };
enum { SN_STARTS_STRIP = 4 };

// The execution model of all its entry points; SN_NO_STAGE if it has none, or they differ.
uint32_t sn_stage_of(const struct sn_module *m, sn_value function);

// Are its inputs arrays over the vertices of a patch or a primitive?
static inline bool sn_reads_primitives(uint32_t stage) {
  return stage == SN_ExecutionModelTessellationControl ||
         stage == SN_ExecutionModelTessellationEvaluation || stage == SN_ExecutionModelGeometry;
}

// outputs.c: a function that returns only from its last block, which may replace this one.
sn_value sn_return_once(struct sn_module *m, sn_value function);

// Has lower-emits run? Linear in the globals.
bool sn_makes_one_vertex(const struct sn_module *m);

#endif
