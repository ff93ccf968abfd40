// What the parts of the reader share. The reader makes only IR that the validator would pass, so it
// checks each instruction before the builder may fold it.
//
//   read_module.c    the header, one scan for functions and labels, the preamble
//   read_notes.c     names and decorations, which wait for their target's definition
//   read_globals.c   types, constants and variables
//   read_operands.c  any instruction's operands, by its signature
//   read_instr.c     the instructions of a block
//   read_scopes.c    where an id may be used
//   read_debug.c     lines and extended instruction sets
//   read_cf.c        blocks and branches into regions, with read_switch.c and read_join.c
#ifndef SN_SPIRV_READER_INTERNAL_H
#define SN_SPIRV_READER_INTERNAL_H

#include "compiler/analysis/typing.h"
#include "compiler/ir/debug_info.h"
#include "compiler/ir/limits.h"
#include "compiler/spirv/opcodes.h"
#include "compiler/spirv/reader.h"

enum sn_id_kind {
  SN_ID_UNDEFINED,
  SN_ID_VALUE,
  SN_ID_CLOSED, // a value of an arm or a function that has ended
  SN_ID_TYPE,
  SN_ID_OTHER,    // a string, a function that has its value, a decoration group
  SN_ID_FUNCTION, // not yet asked for
  SN_ID_LABEL,
  SN_ID_GLSL_SET,
  SN_ID_DEBUG_SET,
  SN_ID_DROPPED, // a debug set that Vulkan does not allow, or the result of a marker
};

struct sn_id {
  sn_value value;
  union {
    uint16_t swizzle;
    uint16_t num_branches; // to a label, other than from an OpSwitch
  };
  uint8_t kind;
  uint8_t flags;  // enum sn_flag, from names and decorations
  uint32_t notes; // 1 + the index of its last waiting note, in a circular list
  uint32_t extra; // a label's or function's index; a type's depth; a closed value's function
};

struct sn_waiting_note {
  uint32_t offset;
  uint32_t next;
  uint32_t member; // 1 + the member that a decoration group was applied to
};

struct sn_label {
  uint32_t id;
  uint32_t start;   // the offset of the instruction after the OpLabel
  uint32_t merge;   // the offset of its merge instruction, or 0
  sn_region region; // while a branch here is a jump: of which region,
  uint16_t jump;    // and which
  bool entered;
  uint32_t num_waiting; // branches to it that read_join.c has put off
  uint32_t phi;         // the result id of the last phi that named this label,
  uint32_t phi_source;  // and the id that it takes from here
  uint32_t arm;         // while its switch is being set up: 1 + the index of its arm
};

struct sn_function_extent {
  uint32_t start; // the offset of its OpFunction
  uint32_t end;   // past its OpFunctionEnd
  uint32_t first_label;
  uint32_t end_label;
  uint32_t first_call; // in r->callees
  uint32_t end_call;
  uint32_t num_callers; // among the functions that were read
};

// A source whose id was not yet defined, or a note with such a source.
struct sn_late_operand {
  sn_value user;
  uint32_t slot;
  uint32_t id;
};

// A use of a value that may not dominate it.
struct sn_far_use {
  sn_block home; // of the value
  sn_block block;
  uint32_t id;
  uint32_t offset;     // of the user
  sn_value debug_user; // the user, if it is only debug information
};

struct sn_far_uses SN_VECTOR(struct sn_far_use);
struct sn_waiting_notes SN_VECTOR(struct sn_waiting_note);
struct sn_labels SN_VECTOR(struct sn_label);
struct sn_function_extents SN_VECTOR(struct sn_function_extent);
struct sn_late_operands SN_VECTOR(struct sn_late_operand);
struct sn_region_frames SN_VECTOR(struct sn_region_frame);
struct sn_switch_arms SN_VECTOR(struct sn_switch_arm);
struct sn_waiting_branches SN_VECTOR(struct sn_waiting_branch);

struct sn_reader {
  struct sn_builder b;
  struct sn_module *m;
  struct sn_env *env;
  const struct sn_read_options *options;
  uint32_t num_entry_points;
  const uint32_t *words;
  uint32_t num_words;
  uint32_t bound;
  struct sn_id *ids;
  const uint32_t *at; // the instruction being read, for messages

  struct sn_waiting_notes notes;
  struct sn_labels labels;
  struct sn_function_extents functions;
  struct sn_words wanted_functions; // ids, in the order that they were first asked for
  struct sn_words callees;          // of each call so far, as indices into `functions`
  struct sn_late_operands late;
  struct sn_far_uses far_uses;
  bool has_long_vectors;
  bool has_cooperative_vectors;
  struct sn_refs srcs; // the operands of the instruction being read
  struct sn_words literals;
  sn_ref markers[SN_MARKER_COUNT];

  // The function being read.
  sn_value function;
  struct sn_words open_ids; // its values whose arms have not ended
  const struct sn_function_extent *extent;
  struct sn_label *label;  // the SPIR-V block that control is in
  struct sn_words origins; // by IR block index: the label whose branch ends the block
  struct sn_region_frames frames;
  struct sn_switch_arms arms;
  struct sn_waiting_branches waiting; // see read_join.c
};

static inline uint32_t sn_word_count(const uint32_t *instr) {
  return instr[0] >> 16;
}
static inline uint32_t sn_opcode_number(const uint32_t *instr) {
  return instr[0] & 0xffff;
}

// Names the instruction at r->at and its place.
_Noreturn void sn_read_fail(struct sn_reader *r, sinter_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
#define sn_malformed(r, ...) sn_read_fail(r, SINTER_ERROR_INPUT, __VA_ARGS__)

static inline void sn_need_words(struct sn_reader *r, const uint32_t *instr, uint32_t count) {
  if (SN_UNLIKELY(sn_word_count(instr) < count))
    sn_malformed(r, "operands are missing");
}

static inline struct sn_id *sn_id_entry(struct sn_reader *r, uint32_t id) {
  if (SN_UNLIKELY(id - 1 >= r->bound - 1))
    sn_malformed(r, "id %u is outside the module's bound of %u", id, r->bound);
  return &r->ids[id];
}

// The entry of an id that this instruction defines.
static inline struct sn_id *sn_new_id(struct sn_reader *r, uint32_t id) {
  struct sn_id *entry = sn_id_entry(r, id);
  if (SN_UNLIKELY(entry->kind != SN_ID_UNDEFINED || entry->num_branches))
    sn_malformed(r, "id %u is defined twice, or is the target of a branch", id);
  sn_push(r->env, &r->open_ids, id);
  return entry;
}

static inline sn_type sn_read_type(struct sn_reader *r, uint32_t id) {
  struct sn_id *entry = sn_id_entry(r, id);
  if (SN_UNLIKELY(entry->kind != SN_ID_TYPE))
    sn_malformed(r, "id %u is not a type that is already defined", id);
  return entry->value;
}

// For a use at the end of `block`, or in it. See read_scopes.c.
sn_ref sn_read_value_from(struct sn_reader *r, uint32_t id, sn_block block);

static inline sn_ref sn_read_value(struct sn_reader *r, uint32_t id) {
  struct sn_id *entry = sn_id_entry(r, id);
  if (SN_UNLIKELY(entry->kind != SN_ID_VALUE))
    return sn_read_value_from(r, id, r->b.block);
  return (sn_ref){entry->value, entry->swizzle};
}

static inline void sn_bind(struct sn_id *entry, sn_ref ref) {
  entry->value = ref.value;
  entry->swizzle = ref.swizzle;
  entry->kind = SN_ID_VALUE;
}

// ---- read_operands.c ----

// A value, a type, a string or a function.
sn_ref sn_read_any(struct sn_reader *r, uint32_t id);

// Splits `count` words by a signature into the expression's sources and literals, which last until
// the next call.
void sn_read_operands(struct sn_reader *r, const char *signature, const uint32_t *words,
                      uint32_t count, struct sn_expr *expr);

// Holds an expression to the typing rules.
void sn_check_expr(struct sn_reader *r, const struct sn_expr *expr);

// Both, for a whole instruction. Returns the entry of its result, or null.
struct sn_id *sn_read_expr(struct sn_reader *r, sn_opcode op, const uint32_t *instr,
                           struct sn_expr *expr);

// ---- read_scopes.c ----

// Closes the open ids past the first `kept`.
void sn_close_ids(struct sn_reader *r, uint32_t kept);
void sn_check_far_uses(struct sn_reader *r);

// ---- read_notes.c ----

void sn_read_note(struct sn_reader *r, const uint32_t *instr);
void sn_read_group_decoration(struct sn_reader *r, const uint32_t *instr);
void sn_attach_waiting_notes(struct sn_reader *r, const struct sn_id *entry, sn_value v);

// The parameters of a waiting OpDecorate, or null.
const uint32_t *sn_waiting_decoration(struct sn_reader *r, const struct sn_id *entry,
                                      uint32_t decoration);

// Gives a new instruction the id's flags and notes.
static inline void sn_adorn(struct sn_reader *r, const struct sn_id *entry, sn_value v) {
  sn_set_flags(r->m, v, sn_flags(r->m, v) | entry->flags);
  if (entry->notes)
    sn_attach_waiting_notes(r, entry, v);
}

// ---- read_globals.c ----

void sn_read_global(struct sn_reader *r, sn_opcode op, const uint32_t *instr);

// ---- read_instr.c ----

// Reads up to the block's merge instruction or terminator, and returns that.
const uint32_t *sn_read_instrs(struct sn_reader *r, const uint32_t *instr);

// Builds the expression, and makes it the id's meaning.
void sn_define_id(struct sn_reader *r, struct sn_id *entry, struct sn_expr *expr);

// ---- read_debug.c ----

void sn_read_import(struct sn_reader *r, const uint32_t *instr);
void sn_read_ext_inst(struct sn_reader *r, const uint32_t *instr);

// Reads an instruction that only says where code came from; false if it is another.
bool sn_read_marker(struct sn_reader *r, const uint32_t *instr);

// Markers last until the end of their block.
void sn_clear_markers(struct sn_reader *r);

// ---- read_cf.c ----

void sn_read_function(struct sn_reader *r, uint32_t id);

// ---- read_module.c ----

// Makes the function's value, and queues its body.
sn_value sn_want_function(struct sn_reader *r, uint32_t id);

#endif
