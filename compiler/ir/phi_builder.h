// Puts variables into SSA form, in two walks along a function's layout.
//
//   first walk    sn_phi_visit each block, and sn_phi_note each access in it
//   second walk   sn_phi_enter each block, sn_phi_get and sn_phi_set, then sn_phi_leave
//
// A variable can need a phi only where a region that writes it merges, so no dominance frontier is
// computed. Until something reads it, a phi is only a record of its sources: dead ones cost no
// node. Regions around a write that dominates every other access are left out, so the temporaries
// of a block or of an inlined call cost nothing outside it.
#ifndef SN_IR_PHI_BUILDER_H
#define SN_IR_PHI_BUILDER_H

#include "compiler/ir/ir.h"

struct sn_phi_variable {
  sn_type type;
  uint32_t flags; // for its phis
  sn_ref current; // a value; or none, with 1 + the index of a latent phi or 0 for undefined
  uint32_t last_access;
  uint32_t last_write;
  sn_block first_write; // if that was its first access
};

struct sn_phi_variables SN_VECTOR(struct sn_phi_variable);
struct sn_phi_writes SN_VECTOR(struct sn_phi_write);
struct sn_latent_phis SN_VECTOR(struct sn_latent_phi);

struct sn_phi_builder {
  struct sn_module *m;
  // The client knows that no value lives from one iteration of a loop to the next.
  bool ignores_back_edges;
  // If not null: should a value from `home` get a phi in `block`, though every edge brings it?
  bool (*wants_phi)(const struct sn_module *m, sn_block home, sn_block block);
  struct sn_phi_variables variables;

  struct sn_phi_block *blocks; // by block index
  uint32_t order;              // of the block being visited
  sn_block block;
  struct sn_phi_writes writes;
  struct sn_latent_phis latent;
  struct sn_words unfilled; // latent phis that were made real
};

// One builder serves any number of functions in turn, but no block may be added meanwhile.
struct sn_phi_builder sn_phi_builder_for(struct sn_module *m);

// Returns the variable's number. It starts undefined.
uint32_t sn_phi_add_variable(struct sn_phi_builder *builder, sn_type type, uint32_t flags);

void sn_phi_visit(struct sn_phi_builder *builder, sn_block block);

// A write sets the whole variable. To set a part of it, note a read and then a write.
void sn_phi_note_write(struct sn_phi_builder *builder, uint32_t variable);

static inline void sn_phi_note_read(struct sn_phi_builder *builder, uint32_t variable) {
  builder->variables.items[variable].last_access = builder->order;
}

// Between the walks.
void sn_phi_plan(struct sn_phi_builder *builder);

void sn_phi_enter(struct sn_phi_builder *builder, sn_block block);
void sn_phi_leave(struct sn_phi_builder *builder, sn_block block);

sn_ref sn_phi_realise(struct sn_phi_builder *builder, uint32_t variable, sn_ref latent);

static inline sn_ref sn_phi_get(struct sn_phi_builder *builder, uint32_t variable) {
  sn_ref current = builder->variables.items[variable].current;
  return current.value ? current : sn_phi_realise(builder, variable, current);
}

// The value must outlive the walk.
static inline void sn_phi_set(struct sn_phi_builder *builder, uint32_t variable, sn_ref value) {
  builder->variables.items[variable].current = value;
}

// Gives the new phis their sources, and forgets the function's variables.
void sn_phi_finish(struct sn_phi_builder *builder);

#endif
