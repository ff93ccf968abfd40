// Instruction selection: one walk over the lowered function, which appends machine instructions.
//
// The machine's blocks are those that the QPU runs: all 16 lanes compute everything, whatever path
// each is on. Where lanes diverge, a mask says which are active, and only what has an effect, or
// merges two paths, looks at it. So an inactive lane may hold anything, even in a uniform value.
//
// Each component of a value becomes a 32-bit operand without modifiers. A boolean is 0 or all ones,
// an 8- or 16-bit number has zeros above it, and a device address is its low word.
#ifndef SN_V3D_SELECT_H
#define SN_V3D_SELECT_H

#include "compiler/machine/select/values.h"
#include "compiler/v3d/backend.h"

struct sn_v3d_selector {
  struct sn_module *m;
  struct sn_v3d *out;
  struct sn_machine *p; // out->code
  sn_value entry_point;
  sn_value function;
  struct sn_selected_values values;
  struct sn_v3d_flow *flow; // each part's own state
  struct sn_v3d_arithmetic *arithmetic;
  struct sn_v3d_interface *interface;
  struct sn_v3d_resources *resources;
};

// ---- select.c ----

// Refuses the module: "V3D 4.2 has no 64-bit integers".
#define sn_v3d_refuse(s, ...) sn_fail((s)->m->env, SINTER_ERROR_UNSUPPORTED, __VA_ARGS__)
#define sn_v3d_refuse_variable_pointer(s)                                                          \
  sn_v3d_refuse(s, "the v3d back end has no variable pointers (VariablePointersStorageBuffer)")

struct sn_operand sn_v3d_get(struct sn_v3d_selector *s, sn_ref ref, uint32_t component);
struct sn_operand sn_v3d_get_src(struct sn_v3d_selector *s, sn_value v, uint32_t slot); // a scalar

static inline void sn_v3d_define(struct sn_v3d_selector *s, sn_value v, uint32_t component,
                                 struct sn_operand operand) {
  sn_define_part(&s->values, s->m, v, component, operand);
}

static inline struct sn_operand sn_v3d_undefined(void) {
  return sn_make_operand(SN_OPERAND_UNDEFINED, 0, false);
}

// A word of the stream that names no descriptor.
static inline struct sn_operand sn_v3d_parameter(struct sn_v3d_selector *s,
                                                 enum sn_v3d_uniform_kind kind, uint32_t data) {
  return sn_v3d_uniform(s->out, (struct sn_v3d_uniform){.kind = kind, .data = data});
}

struct sn_operand sn_v3d_alu0(struct sn_v3d_selector *s, uint32_t op);
struct sn_operand sn_v3d_alu1(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a);
struct sn_operand sn_v3d_alu2(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a,
                              struct sn_operand b);

// A list of writes, for a lookup or for the end of a fragment shader.
struct sn_v3d_writes {
  uint32_t count;
  struct sn_operand srcs[2 * 48];
};

static inline void sn_v3d_add_write(struct sn_v3d_writes *writes, enum sn_v3d_port_number port,
                                    struct sn_operand value) {
  writes->srcs[writes->count++] = sn_immediate(port);
  writes->srcs[writes->count++] = value;
}

// ---- select_conditions.c ----

// Without tests, it always holds, or if inverted never.
struct sn_v3d_condition {
  uint32_t code; // the field SN_V3D_CONDITION
  struct sn_operand srcs[2 * SN_V3D_MOST_TESTS];
};

struct sn_v3d_condition sn_v3d_test(uint32_t test, struct sn_operand a, struct sn_operand b);
struct sn_v3d_condition sn_v3d_is_true(struct sn_operand boolean); // or any operand that is not 0
struct sn_v3d_condition sn_v3d_not(struct sn_v3d_condition condition);
// Makes a boolean of either side that does not fit.
struct sn_v3d_condition sn_v3d_both(struct sn_v3d_selector *s, struct sn_v3d_condition a,
                                    struct sn_v3d_condition b);
// A boolean of the function, as the tests that make it where those are cheaper than its value.
struct sn_v3d_condition sn_v3d_condition_of(struct sn_v3d_selector *s, sn_ref boolean);
struct sn_operand sn_v3d_boolean(struct sn_v3d_selector *s, struct sn_v3d_condition condition);
struct sn_operand sn_v3d_choose(struct sn_v3d_selector *s, struct sn_v3d_condition condition,
                                struct sn_operand yes, struct sn_operand no);
// As sn_append, with the condition's sources first.
struct sn_minstr *sn_v3d_append_if(struct sn_v3d_selector *s, struct sn_v3d_condition condition,
                                   uint32_t op, const struct sn_operand *dsts, uint32_t num_dsts,
                                   const struct sn_operand *srcs, uint32_t num_srcs);

// ---- select_alu.c. Each select function is false for an instruction that is not its own. ----

bool sn_v3d_select_alu(struct sn_v3d_selector *s, sn_value v); // derivatives too
// These fold immediates, and a product by one becomes a shift where it can.
struct sn_operand sn_v3d_add(struct sn_v3d_selector *s, struct sn_operand a, struct sn_operand b);
struct sn_operand sn_v3d_multiply(struct sn_v3d_selector *s, struct sn_operand a,
                                  struct sn_operand b);

// ---- select_flow.c ----

// Which lanes are on the path that is being selected. It has no tests where all are.
struct sn_v3d_condition sn_v3d_active(struct sn_v3d_selector *s);
bool sn_v3d_is_masked(const struct sn_v3d_selector *s); // whether some may not be
// Whether all 16 lanes are sure to agree on a uniform value: none is inactive, and none ever dies.
bool sn_v3d_lanes_agree(struct sn_v3d_selector *s);

// ---- select_lanes.c ----

struct sn_operand sn_v3d_sample_flags(struct sn_v3d_selector *s); // as they are now
// Clears those of the lanes in which the condition holds.
void sn_v3d_discard(struct sn_v3d_selector *s, struct sn_v3d_condition lanes);

// ---- select_descriptors.c ----

// Lists the bindings. Adds no instruction.
void sn_v3d_plan_resources(struct sn_v3d_selector *s);
// A word of the stream about the descriptor behind an image, a sampler, a sampled image, or a
// pointer to one or into a buffer. SN_V3D_SAMPLER_STATE follows a sampled image's sampler. It is a
// temporary if the descriptor is chosen at run time.
struct sn_operand sn_v3d_descriptor_word(struct sn_v3d_selector *s, sn_value v,
                                         enum sn_v3d_uniform_kind kind, uint32_t data);

enum { SN_V3D_MOST_CHOICES = 32 };

// The same, with all the words of the stream that it may be.
struct sn_v3d_choice {
  struct sn_operand word;
  bool is_divergent;
  uint32_t count;
  struct sn_operand candidates[2 * SN_V3D_MOST_CHOICES];
};

void sn_v3d_descriptor_choice(struct sn_v3d_selector *s, sn_value v, enum sn_v3d_uniform_kind kind,
                              uint32_t data, struct sn_v3d_choice *choice);

// ---- select_memory.c ----

// In the first block, after the inputs: finds and clears what memory needs it.
void sn_v3d_begin_memory(struct sn_v3d_selector *s);
// Variables, pointers, handles, and the loads, stores and atomics of memory; barriers.
bool sn_v3d_select_memory(struct sn_v3d_selector *s, sn_value v);
// Around an atomic of any kind: the fence that its semantics ask for.
void sn_v3d_fence_atomic(struct sn_v3d_selector *s, sn_value v, bool is_after);

// ---- select_texture.c ----

// Sampling, queries, and images with their atomics; asked before sn_v3d_select_memory.
bool sn_v3d_select_texture(struct sn_v3d_selector *s, sn_value v);

// ---- select_interface.c ----

// Reads the execution modes, and begins the first block with SN_MOP_INPUTS and the varyings.
void sn_v3d_select_inputs(struct sn_v3d_selector *s);
// Loads of inputs, interpolation, and stores to outputs; asked first.
bool sn_v3d_select_interface(struct sn_v3d_selector *s, sn_value v);
// Where every lane has rejoined: writes the outputs, and appends SN_MOP_END.
void sn_v3d_select_outputs(struct sn_v3d_selector *s);
// A component of a built-in input that is no varying. It may be asked for in any block.
struct sn_operand sn_v3d_built_in(struct sn_v3d_selector *s, uint32_t built_in, uint32_t component);
// Asks the driver for batches that do not span workgroups. Divergence takes a workgroup's number to
// be the same in all lanes, and two workgroups need not reach a barrier equally often.
void sn_v3d_keep_workgroups_apart(struct sn_v3d_selector *s);
// Which of the workgroups that share the shared memory this lane's is.
struct sn_operand sn_v3d_workgroup_slot(struct sn_v3d_selector *s);

#endif
