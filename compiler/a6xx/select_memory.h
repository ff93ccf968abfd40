// What the files that select memory, descriptors and the shader's interface share among themselves.
// docs/a6xx/interface.md describes what they ask of a driver.
//
// A logical pointer is seldom an operand. Each access walks its chain back to the variable, and
// value numbering later shares the arithmetic.
#ifndef SN_A6XX_SELECT_MEMORY_H
#define SN_A6XX_SELECT_MEMORY_H

#include "compiler/a6xx/select.h"
#include "compiler/machine/select/memory.h"
#include "compiler/machine/select/tables.h"

enum {
  SN_A6XX_DATA_BASE = 4,      // the hardware set after those that the application binds
  SN_A6XX_MAX_PROMOTED = 256, // vec4s of uniform buffers in the constant file
};

// Barycentrics as functions of the place in a pixel.
struct sn_plane {
  uint32_t count; // 0 until it is computed
  struct sn_operand centre[3];
  struct sn_operand slopes[2][3];
};

struct sn_resources {
  // By a variable's index, one more than its binding or its place in memory; 0 until it has one.
  uint32_t *places;
  uint32_t *type_vectors; // by a global type's index: see sn_type_vectors
  struct sn_layouts layouts;
  struct sn_plane planes[2]; // with perspective, and without
  bool has_tables;
  bool has_variable_pointers;
  bool has_shared_blocks;
  sn_temp *columns;       // of the arrays in registers: see select_arrays.c
  uint32_t array_units;   // that those have taken
  uint8_t *handle_sets;   // two by a value's index: see select_handles.c
  uint32_t storage_bases; // a bit for each hardware set that holds a storage buffer

  uint32_t push_start; // in words: the first that is in the constant file, and where it is
  uint32_t push_word;
  // Which vec4 of which buffer each promoted vec4 is, in order; the first lies at `promoted_word`.
  uint64_t promoted[SN_A6XX_MAX_PROMOTED];
  uint32_t num_promoted;
  uint32_t promoted_word;
  uint32_t parameter_words[(SN_A6XX_PARAMETER_WORDS + 3) / 4]; // one more than where each vec4 is
};

static inline bool sn_is_absent(struct sn_operand operand) {
  return operand.kind == SN_OPERAND_UNDEFINED;
}

static inline struct sn_operand sn_absent(void) {
  return sn_make_operand(SN_OPERAND_UNDEFINED, 0, false);
}

// ---- select_offsets.c ----

// An offset once it is selected, in some unit.
struct sn_address {
  struct sn_operand dynamic; // or absent
  uint32_t constant;
};

// Both parts over 1 << shift. Into memory that `is_small`, 24-bit multiplies are enough.
struct sn_address sn_scale_offset(struct sn_selector *s, struct sn_offset offset, uint32_t shift,
                                  bool is_small);
// Adds index * stride to an address in small memory.
void sn_add_index(struct sn_selector *s, struct sn_address *address, sn_ref index, uint32_t stride);
// An immediate or the sum.
struct sn_operand sn_sum(struct sn_selector *s, struct sn_address address);

// ---- select_descriptors.c ----

// The variable that a pointer leads into. Refuses one that is chosen at run time.
sn_value sn_variable_of(struct sn_selector *s, sn_value pointer);
// The variable or the chosen handle that a descriptor comes from.
sn_value sn_root_of(struct sn_selector *s, sn_value v, bool of_sampler);
struct sn_a6xx_binding sn_binding_of(struct sn_selector *s, sn_value variable);
bool sn_is_uniform_buffer(struct sn_selector *s, sn_value pointer);
// The same as sn_descriptor_of if the slot is known, and false if not. Adds no instruction.
bool sn_known_descriptor(struct sn_selector *s, sn_value v, struct sn_descriptor *descriptor);
// Appends an instruction of category 6. Its first source, the slot, is filled in here.
struct sn_minstr *sn_append_bindless(struct sn_selector *s, uint32_t op,
                                     struct sn_descriptor descriptor, const struct sn_operand *dst,
                                     struct sn_operand *srcs, uint32_t num_srcs);

static inline uint32_t sn_vectors_in(const struct sn_selector *s, sn_type type) {
  return sn_type_vectors(s->m, s->resources->type_vectors, type);
}

// ---- select_handles.c ----

// Is it an image or a sampler whose slots are values, since it may be one of several?
bool sn_is_chosen_handle(const struct sn_module *m, sn_value v);
struct sn_descriptor sn_chosen_descriptor(struct sn_selector *s, sn_value handle, bool of_sampler);

// ---- select_constants.c ----

void sn_plan_constants(struct sn_selector *s);
const struct sn_layouts *sn_layouts_of(struct sn_selector *s); // computed when first asked for
void sn_load_push_constant(struct sn_selector *s, sn_value load);
void sn_load_uniform(struct sn_selector *s, sn_value load);
// Load the `used` ones of four words of a uniform buffer. They start at `element` of a vec4, and
// may run into the next, or at a word whose place in its vec4 is known only at run time.
void sn_load_aligned(struct sn_selector *s, struct sn_descriptor buffer, struct sn_address vector,
                     uint32_t element, uint32_t used, struct sn_operand *words);
void sn_load_unaligned(struct sn_selector *s, struct sn_descriptor buffer, struct sn_address first,
                       uint32_t used, struct sn_operand *words);

// ---- select_tables.c ----

// Does the pointer lead into a variable that only ever holds constants?
bool sn_is_table(struct sn_selector *s, sn_value pointer);
void sn_load_table(struct sn_selector *s, sn_value load);

// ---- select_arrays.c ----

// Does the pointer lead into a variable that lies in registers? Asked after sn_is_table.
bool sn_is_register_array(struct sn_selector *s, sn_value pointer);
void sn_load_array(struct sn_selector *s, sn_value load);
void sn_store_array(struct sn_selector *s, sn_value store);

// ---- select_memory.c ----

// Where a shared or Function variable starts in its memory.
uint32_t sn_place_variable(struct sn_selector *s, sn_value variable);
void sn_zero_shared_memory(struct sn_selector *s);

// ---- select_pointers.c ----

void sn_define_variables(struct sn_selector *s); // adds no instruction
void sn_select_pointer(struct sn_selector *s, sn_value v);
// A mov or select of a logical pointer or a descriptor; false for any other.
bool sn_pass_pointer(struct sn_selector *s, sn_value v);
void sn_compare_pointers(struct sn_selector *s, sn_value v);
// Is it a logical pointer whose chain does not lead back to a variable?
bool sn_is_variable_pointer(const struct sn_selector *s, sn_value pointer);
// Adds a signed number of bytes to the two halves of a device address.
void sn_advance_address(struct sn_selector *s, struct sn_operand *address, struct sn_operand bytes);
// An atomic's instruction for shared memory, its data, and the fence that goes before or after it.
uint32_t sn_atomic_op(sn_opcode op);
struct sn_operand sn_atomic_data(struct sn_selector *s, sn_value v, bool has_result_slot);
void sn_fence_atomic(struct sn_selector *s, sn_value v, bool is_shared, bool is_after);

// ---- select_interface.c ----

void sn_load_input(struct sn_selector *s, sn_value v); // or an interpolation
void sn_store_output(struct sn_selector *s, sn_value store);
struct sn_operand sn_fragment_layer(struct sn_selector *s);
// The varying slot that an operand was interpolated from at the pixel's centre, or SN_NO_INDEX.
uint32_t sn_pixel_slot_of(struct sn_selector *s, struct sn_operand operand);
// Has the hardware sample into `result` before the shader starts. False if enough others do.
bool sn_add_prefetch(struct sn_selector *s, struct sn_a6xx_prefetch prefetch,
                     struct sn_operand result);
// A pair of barycentrics, as one temporary.
struct sn_operand sn_barycentrics(struct sn_selector *s, enum sn_a6xx_system_value_kind kind);

// ---- select_built_ins.c ----

void sn_read_execution_modes(struct sn_selector *s);
// A component of a built-in input that is no varying.
struct sn_operand sn_built_in(struct sn_selector *s, uint32_t built_in, uint32_t component);
_Noreturn void sn_refuse_built_in(struct sn_selector *s, uint32_t built_in);
// Takes derivatives when first asked for, which must be where no lane of a quad has left.
const struct sn_plane *sn_barycentric_plane(struct sn_selector *s, bool is_linear);
// The barycentrics for one of the three interpolate_at operations.
struct sn_operand sn_barycentrics_at(struct sn_selector *s, sn_value v, bool is_linear);

#endif
