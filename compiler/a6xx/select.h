// Instruction selection: one walk over the lowered function, which appends machine instructions.
//
// Each component of a value becomes an operand: a temporary, an immediate, a uniform or undefined.
// Arithmetic (categories 1 to 4) may be given any of them, and copy propagation later makes it
// encodable. Every other instruction must be built with operands that it can encode.
#ifndef SN_A6XX_SELECT_H
#define SN_A6XX_SELECT_H

#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"
#include "compiler/machine/select/descriptors.h"
#include "compiler/machine/select/values.h"

enum { SN_MAX_VECTOR = 16 };

struct sn_selector {
  struct sn_module *m;
  struct sn_a6xx *out;
  struct sn_machine *p; // out->code
  sn_value entry_point;
  sn_value function;
  struct sn_selected_values values; // a physical pointer takes two parts
  struct sn_words comparisons;      // by temporary: one past the index of the cmps that makes it
  struct sn_flow *flow;             // each part's own state
  struct sn_interface *interface;
  struct sn_resources *resources;
  struct sn_operand invocation_id; // of a control or geometry shader
  struct sn_links *links;          // null unless an input or output lies in memory
};

// ---- select.c ----

// Whether a value lies in half registers. Refuses a type that the GPU cannot hold.
bool sn_takes_half(struct sn_selector *s, sn_value v);
uint32_t sn_num_parts(const struct sn_selector *s, sn_value v);

struct sn_operand sn_get(struct sn_selector *s, sn_ref ref, uint32_t component);
struct sn_operand sn_get_src(struct sn_selector *s, sn_value v, uint32_t slot); // a scalar

static inline void sn_define(struct sn_selector *s, sn_value v, uint32_t component,
                             struct sn_operand operand) {
  sn_define_part(&s->values, s->m, v, component, operand);
}

// Splits a vector temporary, and defines as many of v's components as it has.
void sn_define_all(struct sn_selector *s, sn_value v, struct sn_operand vector);
void sn_split(struct sn_selector *s, struct sn_operand vector, struct sn_operand *components);

// A temporary that holds the operand, or the scalars in order; all of one width.
struct sn_operand sn_in_register(struct sn_selector *s, struct sn_operand operand);
struct sn_operand sn_collect(struct sn_selector *s, const struct sn_operand *scalars,
                             uint32_t count);

// Arithmetic whose result is as wide as its last source.
struct sn_operand sn_alu1(struct sn_selector *s, uint32_t op, struct sn_operand a);
struct sn_operand sn_alu2(struct sn_selector *s, uint32_t op, struct sn_operand a,
                          struct sn_operand b);
struct sn_operand sn_alu3(struct sn_selector *s, uint32_t op, struct sn_operand a,
                          struct sn_operand b, struct sn_operand c);
struct sn_operand sn_convert(struct sn_selector *s, struct sn_operand a, enum sn_a6xx_type from,
                             enum sn_a6xx_type to);
// A boolean: 0 or 1 in a half register. `op` is one of the three cmps.
struct sn_operand sn_compare(struct sn_selector *s, uint32_t op, enum sn_a6xx_condition condition,
                             struct sn_operand a, struct sn_operand b);
struct sn_operand sn_choose(struct sn_selector *s, struct sn_operand condition,
                            struct sn_operand yes, struct sn_operand no);
struct sn_operand sn_multiply(struct sn_selector *s, struct sn_operand a, struct sn_operand b);

// Writes p0.x from a boolean, and gives the fixed operand for the instruction that comes next.
struct sn_operand sn_predicate(struct sn_selector *s, struct sn_operand condition);

// Refuses the module: "the Adreno 630 has no 64-bit integers".
_Noreturn void sn_refuse(struct sn_selector *s, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// ---- select_flow.c: for what takes several blocks, such as a reduction ----

// Ends the current block with a jump or a branch. Successors may be set once they are known.
uint32_t sn_end_with_jump(struct sn_selector *s);
uint32_t sn_end_with_branch(struct sn_selector *s, enum sn_a6xx_branch kind,
                            struct sn_operand condition);
// Starts the next block, and returns its index. A phi's sources go by the layout of its
// predecessors.
uint32_t sn_start_block(struct sn_selector *s);

// ---- The parts. Each select function is false for an instruction that is not its own. ----

bool sn_select_alu(struct sn_selector *s, sn_value v);

// Lays out descriptors and the constant file. Adds no instruction.
void sn_plan_resources(struct sn_selector *s);
// Begins the first block with SN_MOP_INPUTS, and the last with SN_MOP_END.
void sn_select_inputs(struct sn_selector *s);
void sn_select_outputs(struct sn_selector *s);
// Variables, derefs, loads, stores, atomics, barriers and interpolation.
bool sn_select_memory(struct sn_selector *s, sn_value v);

// Where a descriptor lies.
struct sn_descriptor {
  uint32_t base;
  struct sn_operand slot; // an immediate if it is known
  bool is_non_uniform;
};

// Of an image, sampler or sampled-image value, or of a pointer to one or to a buffer's block.
struct sn_descriptor sn_descriptor_of(struct sn_selector *s, sn_value v);
struct sn_descriptor sn_sampler_of(struct sn_selector *s, sn_value v);
// A component of a system value, or a word of the driver's parameters.
struct sn_operand sn_system_value(struct sn_selector *s, enum sn_a6xx_system_value_kind kind,
                                  uint32_t component);
struct sn_operand sn_parameter(struct sn_selector *s, uint32_t word);

// Whatever makes or stores an image or a sampler, but for a phi; asked first.
bool sn_select_handle(struct sn_selector *s, sn_value v);
// Sampling, images with their atomics, and derivatives; asked before sn_select_memory.
bool sn_select_texture(struct sn_selector *s, sn_value v);
bool sn_select_subgroup(struct sn_selector *s, sn_value v);

#endif
