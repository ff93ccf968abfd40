// A compact binary form of a module, for a cache that one build of Sinter writes and reads.
//
// It is never a user's only copy of anything: a build with another format version or other
// operations refuses it, and the caller compiles the source again. It keeps the order of lists,
// operands, flags, notes, locations and predecessor slots, but not indices or the order of uses.
#ifndef SN_IR_SERIALISE_H
#define SN_IR_SERIALISE_H

#include "compiler/ir/module.h"

// Appends a valid module to `out`, which is not the scratch arena, with no padding before it.
void sn_serialise(struct sn_module *m, struct sn_arena *out);

// Resets `m` and fills it. `bytes` needs no alignment. Fails with SINTER_ERROR_INPUT if they are
// damaged or from another build. No input crashes it, but one that was made to match its checksum
// can give invalid IR, so run sn_validate after reading from a place that others can write to.
void sn_deserialise(struct sn_module *m, const void *bytes, size_t size);

#endif
