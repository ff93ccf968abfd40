// What the files that select inputs and outputs share. docs/v3d/interface.md has the conventions.
#ifndef SN_V3D_SELECT_INTERFACE_H
#define SN_V3D_SELECT_INTERFACE_H

#include "compiler/machine/select/ports.h"
#include "compiler/v3d/select.h"

enum { SN_V3D_MOST_VARYINGS = 64, SN_V3D_MOST_DISTANCES = 8 };

// A stage's inputs, and its outputs, are *slots* in the order in which the hardware passes them:
// four for each of two built-ins, four for each location, and then the clip distances.
enum {
  SN_V3D_INSTANCE_SLOT = 0, // into a vertex shader
  SN_V3D_BASE_INSTANCE_SLOT,
  SN_V3D_VERTEX_SLOT,
  SN_V3D_POSITION_SLOT = 0, // out of it
  SN_V3D_POINT_SIZE_SLOT = 4,
  SN_V3D_PRIMITIVE_SLOT = 0, // into a fragment shader
  SN_V3D_POINT_SLOT = 4,
  SN_V3D_DEPTH_SLOT = 0, // out of it
  SN_V3D_SAMPLE_MASK_SLOT = 4,

  SN_V3D_LOCATION_SLOTS = 8,
  SN_V3D_DISTANCE_SLOTS = SN_V3D_LOCATION_SLOTS + 4 * SN_PORT_LOCATIONS,
  SN_V3D_SLOTS = SN_V3D_DISTANCE_SLOTS + SN_V3D_MOST_DISTANCES,
};

// A slot's state is 0 if it is unused, and otherwise its port's qualifiers, perhaps with this: an
// input is interpolated at a chosen place, or an output is an integer.
enum { SN_V3D_IS_MOVED = 1 << 7, SN_V3D_IS_INTEGER = 1 << 7 };

struct sn_v3d_slots {
  uint8_t states[SN_V3D_SLOTS];
  struct sn_operand values[SN_V3D_SLOTS]; // of an attribute: its index in the VPM
};

struct sn_v3d_interface {
  struct sn_port_finder ports;
  const sinter_key *key; // never null, and of today's size
  struct sn_v3d_slots inputs;
  struct sn_v3d_slots outputs;
  struct sn_operand constant_terms[SN_V3D_SLOTS]; // of a moved varying, whose value is its P
  struct sn_operand payload[3];                   // rf0 to rf2
  struct sn_operand coverage;                     // the sample flags at the start, if it needs them
  bool needs_coverage;
  bool reads_depth;
};

static inline struct sn_v3d_port sn_v3d_port_at(uint32_t slot) {
  if (slot >= SN_V3D_DISTANCE_SLOTS) {
    return (struct sn_v3d_port){SN_V3D_BUILT_IN + SN_BuiltInClipDistance,
                                slot - SN_V3D_DISTANCE_SLOTS, 0};
  }
  return (struct sn_v3d_port){(slot - SN_V3D_LOCATION_SLOTS) / 4, slot % 4, 0};
}

// A shift uses the low five bits of its count, so each count has a small immediate.
static inline struct sn_operand sn_v3d_shift(struct sn_v3d_selector *s, uint32_t op,
                                             struct sn_operand value, uint32_t count) {
  return count ? sn_v3d_alu2(s, op, value, sn_immediate(count < 16 ? count : count - 32)) : value;
}

// ---- select_interface.c ----

_Noreturn void sn_v3d_refuse_built_in(struct sn_v3d_selector *s, uint32_t built_in);
// Of a port with a location, or of a clip distance.
uint32_t sn_v3d_slot_of(struct sn_v3d_selector *s, struct sn_port port);

// Each stage has the same steps. `note_input` sees each component that is read, before `begin`;
// `input` then gives its value. `output_slot` is SN_V3D_SLOTS for what the key drops.

// ---- select_compute.c ----

void sn_v3d_begin_compute(struct sn_v3d_selector *s);
struct sn_operand sn_v3d_compute_built_in(struct sn_v3d_selector *s, uint32_t built_in,
                                          uint32_t component);

// ---- select_vertex.c ----

void sn_v3d_note_vertex_input(struct sn_v3d_selector *s, struct sn_port port);
void sn_v3d_begin_vertex(struct sn_v3d_selector *s);
struct sn_operand sn_v3d_vertex_input(struct sn_v3d_selector *s, struct sn_port port);
uint32_t sn_v3d_vertex_output_slot(struct sn_v3d_selector *s, struct sn_port port);
void sn_v3d_end_vertex(struct sn_v3d_selector *s);

// ---- select_varyings.c. `v` is a load or one of the interpolations. ----

void sn_v3d_note_fragment_input(struct sn_v3d_selector *s, struct sn_port port, sn_value v);
void sn_v3d_begin_fragment(struct sn_v3d_selector *s);
struct sn_operand sn_v3d_fragment_input(struct sn_v3d_selector *s, struct sn_port port, sn_value v);

// ---- select_colours.c ----

uint32_t sn_v3d_fragment_output_slot(struct sn_v3d_selector *s, struct sn_port port);
void sn_v3d_end_fragment(struct sn_v3d_selector *s, struct sn_v3d_writes *writes);

#endif
