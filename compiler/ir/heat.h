// Tells the counting build (SN_HEAT) which bytes of a heap are which struct. The functions are
// bench/heat's; in every other build the calls are compiled away.
#ifndef SN_IR_HEAT_H
#define SN_IR_HEAT_H

#include <stddef.h>

#define SN_HEAT_TYPES(X)                                                                           \
  X(SN_HEAT_INSTR, sn_instr)                                                                       \
  X(SN_HEAT_SRC, sn_src)                                                                           \
  X(SN_HEAT_BLOCK, sn_block)                                                                       \
  X(SN_HEAT_REGION, sn_region)

enum sn_heat_type {
  SN_HEAT_WORDS, // no struct
#define X(enumerator, tag) enumerator,
  SN_HEAT_TYPES(X) SN_HEAT_TYPE_COUNT
#undef X
};

// The arena that starts at `base` holds no node.
void sn_heat_reset(const void *base);

// `count` structs of `bytes` each lie in it from `start` on.
void sn_heat_mark(const void *base, const void *start, enum sn_heat_type type, size_t bytes,
                  size_t count);

#ifdef SN_HEAT
#define SN_HEAT_RESET(m) sn_heat_reset((m)->heap.arena.base)
#define SN_HEAT_MARK(m, ...) sn_heat_mark((m)->heap.arena.base, __VA_ARGS__)
#else
#define SN_HEAT_RESET(m) ((void)(m))
#define SN_HEAT_MARK(m, start, ...) ((void)(m), (void)(start))
#endif

#endif
