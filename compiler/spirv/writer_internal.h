// What the parts of the writer share.
//
//   write_module.c   the sections, the preamble, statistics
//   write_globals.c  types, constants and variables, each when first needed; names and decorations
//   write_plan.c     which values and swizzles a function must spell out
//   write_instr.c    the instructions of a block
//   write_cf.c       regions into blocks and branches
//
// Functions are written first, into a section of their own, and pull in the globals that they use.
// So an unused type or constant is never visited.
#ifndef SN_SPIRV_WRITER_INTERNAL_H
#define SN_SPIRV_WRITER_INTERNAL_H

#include "compiler/ir/debug_info.h"
#include "compiler/spirv/opcodes.h"
#include "compiler/spirv/writer.h"

// In the order that SPIR-V asks for.
enum sn_section {
  SN_SECTION_CAPABILITIES,
  SN_SECTION_EXTENSIONS,
  SN_SECTION_IMPORTS,
  SN_SECTION_MEMORY_MODEL,
  SN_SECTION_ENTRY_POINTS,
  SN_SECTION_EXECUTION_MODES,
  SN_SECTION_STRINGS,
  SN_SECTION_SOURCES,
  SN_SECTION_NAMES,
  SN_SECTION_PROCESSES,
  SN_SECTION_DECORATIONS,
  SN_SECTION_GLOBALS,
  SN_SECTION_FUNCTIONS,
  SN_SECTION_COUNT,
};

struct sn_written_value {
  uint32_t id;
  union {
    uint32_t views; // 1 + the index of its first view
    uint32_t label; // for an image or sampler: the block in which `id` was made
  };
  bool needed;   // some use takes it whole, rather than as the start of a longer path
  uint8_t state; // of a global: see write_globals.c
};

// A swizzle of a value, which SPIR-V needs an instruction for. It is made once, where the value is.
struct sn_view {
  sn_value of;
  uint32_t swizzle;
  uint32_t id;
  uint32_t next;
};

struct sn_written_block {
  uint32_t label;
  uint32_t edges;     // where its edges start in w->edges, if it has phis
  uint16_t num_edges; // written so far
  uint8_t fate;       // see write_cf.c
};

struct sn_written_edge {
  uint32_t slot;
  uint32_t label; // of the SPIR-V block that it leaves
};

// A word to fill in later.
struct sn_blank {
  sn_value v;
  uint32_t offset;
};

struct sn_written_values SN_VECTOR(struct sn_written_value);
struct sn_views SN_VECTOR(struct sn_view);
struct sn_written_edges SN_VECTOR(struct sn_written_edge);
struct sn_blanks SN_VECTOR(struct sn_blank);

struct sn_writer {
  struct sn_module *m;
  struct sn_env *env;
  struct sn_words sections[SN_SECTION_COUNT];
  struct sn_written_values values; // by value index; see sn_admit_new_values
  struct sn_written_block *blocks; // by block index
  uint32_t next_id;
  uint32_t glsl_set;
  struct sn_values pending_globals;
  struct sn_values forward_pointers;
  struct sn_words operands; // the ids of the instruction being written

  // The function being written.
  struct sn_views views;
  struct sn_values viewed_declarations; // their views are made at the top of the function
  struct sn_written_edges edges;
  struct sn_blanks phis;
  struct sn_blanks continue_targets; // a stack, with an entry for each open loop
  bool functions_written;
  bool has_handles;        // it makes images or samplers
  uint32_t label;          // of the open SPIR-V block
  bool label_is_plain;     // that is no header, merge block, case or continue target
  sn_region unmarked_loop; // it is this loop's header, and owes an OpLoopMerge
  sn_value location;
  sn_value markers[SN_MARKER_COUNT];
  struct sn_spirv_statistics counts;
  struct sn_values callees; // of all functions so far
};

static inline struct sn_written_value *sn_written(struct sn_writer *w, sn_value v) {
  return &w->values.items[sn_index(w->m, v)];
}

// Must follow whatever may have interned a value.
static inline void sn_admit_new_values(struct sn_writer *w) {
  (void)sn_entry(w->env, &w->values, w->m->num_values - 1);
}

static inline uint32_t sn_fresh_id(struct sn_writer *w) {
  return w->next_id++;
}

_Noreturn void sn_fail_too_long(struct sn_writer *w, uint32_t opcode) __attribute__((cold));

// Returns the room for the words after the first. It lasts until the section next grows.
static inline uint32_t *sn_begin_words(struct sn_writer *w, enum sn_section section,
                                       uint32_t opcode, uint32_t operands) {
  struct sn_words *out = &w->sections[section];
  if (SN_UNLIKELY(operands >= UINT16_MAX))
    sn_fail_too_long(w, opcode);
  sn_reserve(w->env, out, operands + 1);
  uint32_t *words = out->items + out->count;
  out->count += operands + 1;
  words[0] = (operands + 1) << 16 | opcode;
  return words + 1;
}

static inline uint32_t *sn_begin_code(struct sn_writer *w, uint32_t opcode, uint32_t operands) {
  w->counts.instructions++;
  return sn_begin_words(w, SN_SECTION_FUNCTIONS, opcode, operands);
}

static inline void sn_put_code(struct sn_writer *w, uint32_t opcode, const uint32_t *operands,
                               size_t count) {
  memcpy(sn_begin_code(w, opcode, count), operands, count * sizeof *operands);
}

// Writes one instruction of a function from its operand words, of which at most one expression may
// allocate an id, since C leaves their order open.
#define sn_code(w, opcode, ...)                                                                    \
  sn_put_code(w, opcode, (const uint32_t[]){__VA_ARGS__},                                          \
              sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

// ---- write_globals.c ----

// Holds back a non-semantic instruction that names a function, or names one that is held back:
// it may only stand after the functions. Call it in the order of the globals.
bool sn_hold_back(struct sn_writer *w, sn_value v);
uint32_t sn_write_global(struct sn_writer *w, sn_value v);
void sn_write_adornments(struct sn_writer *w, sn_value v, uint32_t id);
void sn_write_flags(struct sn_writer *w, uint32_t flags, uint32_t id);

// Writes `v` by its signature, as `opcode`, after `head`: its type, its id and the like. The ids of
// its sources are in `ids`.
void sn_write_by_signature(struct sn_writer *w, enum sn_section section, uint32_t opcode,
                           const uint32_t *head, uint32_t head_count, sn_value v,
                           const uint32_t *ids);

// The id of a value that is written already, or of a global, which is written now if need be.
static inline uint32_t sn_id_of(struct sn_writer *w, sn_value v) {
  uint32_t id = sn_written(w, v)->id;
  return id ? id : sn_write_global(w, v);
}

// The same for a value that the writer may just have interned.
static inline uint32_t sn_id_of_new(struct sn_writer *w, sn_value v) {
  sn_admit_new_values(w);
  return sn_id_of(w, v);
}

// ---- write_plan.c ----

// How a `vec` is spelt.
struct sn_vec_plan {
  uint32_t opcode;
  uint32_t num_srcs;
  uint32_t num_literals;
  sn_ref srcs[SN_MAX_COMPONENTS];
  uint32_t literals[SN_MAX_COMPONENTS];
};

void sn_plan_function(struct sn_writer *w, sn_value function);
struct sn_vec_plan sn_plan_vec(struct sn_writer *w, sn_value vec);

static inline bool sn_is_splat(sn_ref ref) {
  uint32_t components = ref.swizzle >> 8;
  return components > 1 && ref.swizzle == sn_make_swizzle((ref.swizzle & 3) * 0x55, components);
}

// The slot of a splat that SPIR-V takes as a scalar (OpVectorTimesScalar, OpSelect), or -1.
static inline int sn_scalar_slot(const struct sn_module *m, sn_value v) {
  if (sn_op(m, v) == SN_OP_FMUL)
    return sn_is_splat(sn_src(m, v, 1)) ? 1 : sn_is_splat(sn_src(m, v, 0)) - 1;
  bool takes_scalar = sn_op(m, v) == SN_OP_SELECT && m->spirv_version >= SN_SPIRV_VERSION(1, 4);
  return takes_scalar && sn_is_splat(sn_src(m, v, 0)) ? 0 : -1;
}

bool sn_loads_handle(const struct sn_module *m, sn_value load);

// Made again in each block that uses it, as SPIR-V demands of images and samplers.
static inline bool sn_is_handle(const struct sn_module *m, sn_value v) {
  if (sn_shape_of(m, v))
    return false;
  return sn_op(m, v) == SN_OP_LOAD ? sn_loads_handle(m, v) : sn_op(m, v) == SN_OP_SAMPLED_IMAGE;
}

// Does the step carry on its parent's access chain or extraction, in one instruction?
static inline bool sn_extends_path(const struct sn_module *m, sn_value step) {
  sn_value parent = sn_src_value(m, step, 0);
  sn_opcode op = sn_op(m, step);
  sn_opcode parent_op = sn_op(m, parent);
  if (sn_flags(m, parent) & ~sn_flags(m, step) & SN_NON_UNIFORM)
    return false;
  if (op == SN_OP_COMPOSITE_EXTRACT)
    return parent_op == op && !sn_is_declared(m, parent);
  return (op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY) && sn_op_is(parent_op, SN_DEREF) &&
         parent_op != SN_OP_DEREF_CAST;
}

// ---- write_instr.c ----

uint32_t sn_view_id(struct sn_writer *w, sn_ref ref);

static inline uint32_t sn_ref_id(struct sn_writer *w, sn_ref ref) {
  return ref.swizzle ? sn_view_id(w, ref) : sn_id_of(w, ref.value);
}

void sn_write_instr(struct sn_writer *w, sn_value v);
// A parameter, a variable or a handle, without its views.
void sn_write_declaration(struct sn_writer *w, sn_value v);
void sn_write_views(struct sn_writer *w, sn_value v);
void sn_write_markers(struct sn_writer *w, sn_value location);

static inline void sn_write_location(struct sn_writer *w, sn_value v) {
  sn_value location = sn_location(w->m, v);
  if (SN_UNLIKELY(location != w->location))
    sn_write_markers(w, location);
}

// Gives a value of the function its id, names and decorations.
static inline uint32_t sn_define_local(struct sn_writer *w, sn_value v) {
  uint32_t id = sn_fresh_id(w);
  sn_written(w, v)->id = id;
  if (SN_UNLIKELY(sn_flags(w->m, v)))
    sn_write_adornments(w, v, id);
  return id;
}

// ---- write_cf.c ----

void sn_write_function(struct sn_writer *w, sn_value function);

#endif
