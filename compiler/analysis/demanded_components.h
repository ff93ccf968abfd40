// Which components of a vector anything needs. Demand passes through `vec`, phis and what works by
// lane, around loops too; everything else demands all that it reads.
#ifndef SN_ANALYSIS_DEMANDED_COMPONENTS_H
#define SN_ANALYSIS_DEMANDED_COMPONENTS_H

#include "compiler/ir/ir.h"

// Does component i of its result need only component i of each vector source, and the scalars?
bool sn_works_by_lane(const struct sn_module *m, sn_value v);

// Masks by value index, in scratch memory, for the instructions of this operation and all that they
// flow into; for SN_OP_NONE, for every instruction. Each is visited at most once for each
// component. If `found` is not null, those of the operation are added to it.
const uint8_t *sn_demanded_components(const struct sn_module *m, sn_opcode op,
                                      struct sn_values *found);

#endif
