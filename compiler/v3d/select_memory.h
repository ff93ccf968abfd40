// What the files that select descriptors, addresses and accesses share among themselves.
//
// A logical pointer is never an operand. Each access walks its chain back to the variable, and
// value numbering later shares the arithmetic.
#ifndef SN_V3D_SELECT_MEMORY_H
#define SN_V3D_SELECT_MEMORY_H

#include "compiler/analysis/memory.h"
#include "compiler/machine/select/descriptors.h"
#include "compiler/machine/select/memory.h"
#include "compiler/v3d/lookups.h"
#include "compiler/v3d/select.h"

struct sn_v3d_resources {
  // By index: for a variable, one more than its binding or its place in memory; for a type, its
  // size in a table.
  uint32_t *places;
  struct sn_layouts layouts; // computed when first needed
  struct sn_memory_cache memories;
  sn_type measured_block; // the latest uniform buffer whose size was wanted
  uint32_t block_bytes;
  struct sn_operand shared_offset; // of this lane's workgroup
  struct sn_operand scratch_base;  // of this lane's first word
};

// ---- select_descriptors.c ----

// The variable that a pointer leads into. Refuses one that is chosen at run time.
sn_value sn_v3d_variable_of(const struct sn_v3d_selector *s, sn_value pointer);

// ---- select_places.c ----

enum sn_v3d_space {
  SN_V3D_IN_BUFFER,
  SN_V3D_AT_ADDRESS,
  SN_V3D_IN_PUSH_CONSTANTS,
  SN_V3D_IN_TABLE,
  SN_V3D_IN_SHARED,
  SN_V3D_IN_SCRATCH,
};

// Where an access goes: `dynamic + constant` bytes into a space. In scratch memory, `constant`
// counts one lane's bytes and `dynamic` those of all 16.
struct sn_v3d_place {
  enum sn_v3d_space space;
  sn_value pointer;
  struct sn_operand dynamic; // an immediate 0 if there is none
  uint32_t constant;
  uint32_t alignment; // of the address without `constant`; at most 16
};

static inline bool sn_v3d_is_fixed(const struct sn_v3d_place *place) {
  return place->dynamic.kind == SN_OPERAND_IMMEDIATE && place->space != SN_V3D_AT_ADDRESS;
}

// Lays out shared memory, and finds this lane's part of it and of the scratch memory. Returns
// whether a shared variable has an initialiser.
bool sn_v3d_find_local_memory(struct sn_v3d_selector *s);
// Of a load, a store or an atomic.
struct sn_v3d_place sn_v3d_place_of(struct sn_v3d_selector *s, sn_value access);
// Whether the place is fixed, and may be read though no lane is active. An element of a run-time
// array may not: the mask could be the test of its length.
bool sn_v3d_is_sure(struct sn_v3d_selector *s, const struct sn_v3d_place *place);
// The same place for active lanes. The others go where a load, or a store to scratch memory, is
// harmless.
struct sn_v3d_place sn_v3d_divert_inactive(struct sn_v3d_selector *s, struct sn_v3d_place place,
                                           struct sn_v3d_condition active, bool is_store);
// The same if it lies within its array in scratch memory, and else the array's last such place.
struct sn_v3d_place sn_v3d_confine(struct sn_v3d_selector *s, struct sn_v3d_place place);
// Two operands whose sum is the address of a component of this size. The second may be an immediate
// 0.
void sn_v3d_address_of(struct sn_v3d_selector *s, const struct sn_v3d_place *place, uint32_t bytes,
                       struct sn_operand terms[2]);

// ---- select_memory.c ----

// The operation of an atomic that reads and writes, and the words that it sends first.
enum sn_v3d_memory_op sn_v3d_atomic_op(struct sn_v3d_selector *s, sn_value v,
                                       struct sn_operand data[2], uint32_t *num_data);

#endif
