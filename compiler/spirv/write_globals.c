// Globals are written on demand, each after all that it depends on, by a depth-first walk with a
// stack of its own. A cycle of types always passes through a physical pointer to a struct, so such
// a pointer is only announced inside a type, and defined once the walk is over.
#include "compiler/spirv/writer_internal.h"

enum { OPEN = 1, WRITTEN = 2, ANNOUNCED = 4, HELD_BACK = 8 };

void sn_fail_too_long(struct sn_writer *w, uint32_t opcode) {
  sn_fail(w->env, SINTER_ERROR_LIMIT, "%s has more operands than SPIR-V can hold",
          sn_op_name(sn_op_from_spirv(opcode)));
}

static SN_OUT_OF_LINE void interleave(uint32_t *words, const char *signature, const uint32_t *ids,
                                      const uint32_t *ids_end, const uint32_t *literals,
                                      const uint32_t *literals_end) {
  struct sn_operand_walk walk = sn_begin_operands(signature);
  while (ids < ids_end && literals < literals_end) {
    char letter = sn_next_operand(&walk);
    if (letter == 'i') {
      *words++ = *ids++;
    } else {
      sn_saw_literal(&walk, letter, *literals);
      *words++ = *literals++;
    }
  }
  while (ids < ids_end)
    *words++ = *ids++;
  while (literals < literals_end)
    *words++ = *literals++;
}

void sn_write_by_signature(struct sn_writer *w, enum sn_section section, uint32_t opcode,
                           const uint32_t *head, uint32_t head_count, sn_value v,
                           const uint32_t *ids) {
  const struct sn_module *m = w->m;
  uint32_t num_srcs = sn_num_srcs(m, v);
  uint32_t num_literals = sn_num_literals(m, v);
  const uint32_t *literals = sn_literals(m, v);
  uint32_t *words = sn_begin_words(w, section, opcode, head_count + num_srcs + num_literals);
  for (uint32_t i = 0; i < head_count; i++)
    *words++ = head[i];
  const uint32_t *ids_end = ids + num_srcs;
  if (num_srcs && num_literals) {
    // Nearly always the ids come first, or follow a lone literal, and no walk is needed.
    const char *signature = sn_op_signature(sn_op(m, v)) + sn_is(m, v, SN_NOTE);
    for (; ids < ids_end && *signature == 'i'; signature++)
      *words++ = *ids++;
    if (ids < ids_end && (num_literals > 1 || *signature < 'A')) {
      interleave(words, signature, ids, ids_end, literals, literals + num_literals);
      return;
    }
  }
  for (uint32_t i = 0; i < num_literals; i++)
    *words++ = literals[i];
  while (ids < ids_end)
    *words++ = *ids++;
}

// ---- Names and decorations ----

void sn_write_flags(struct sn_writer *w, uint32_t flags, uint32_t id) {
  for (flags &= SN_SEMANTIC_FLAGS & ~SN_IN_BOUNDS; flags; flags &= flags - 1) {
    uint32_t *words = sn_begin_words(w, SN_SECTION_DECORATIONS, SN_SPV_DECORATE, 2);
    words[0] = id;
    words[1] = sn_flag_decoration(flags & -flags);
  }
}

static SN_OUT_OF_LINE void write_note_with_ids(struct sn_writer *w, enum sn_section section,
                                               sn_value note, uint32_t target) {
  const struct sn_module *m = w->m;
  uint32_t *ids = sn_scratch(w->env, uint32_t, sn_num_srcs(m, note));
  for (uint32_t i = 0; i < sn_num_srcs(m, note); i++)
    ids[i] = sn_id_of(w, sn_src_value(m, note, i));
  sn_write_by_signature(w, section, sn_spirv_opcode_of[sn_op(m, note)], &target, 1, note, ids);
}

void sn_write_adornments(struct sn_writer *w, sn_value v, uint32_t id) {
  struct sn_module *m = w->m;
  sn_write_flags(w, sn_flags(m, v), id);
  sn_for_notes (m, note, v) {
    sn_opcode op = sn_op(m, note);
    bool is_name = op == SN_OP_NAME || op == SN_OP_MEMBER_NAME;
    enum sn_section section = is_name ? SN_SECTION_NAMES : SN_SECTION_DECORATIONS;
    if (SN_UNLIKELY(sn_num_srcs(m, note))) {
      write_note_with_ids(w, section, note, id);
      continue;
    }
    uint32_t count = sn_num_literals(m, note);
    const uint32_t *literals = sn_literals(m, note);
    uint32_t *words = sn_begin_words(w, section, sn_spirv_opcode_of[op], 1 + count);
    *words++ = id;
    for (uint32_t i = 0; i < count; i++)
      words[i] = literals[i];
  }
}

// ---- One global, whose dependencies all have ids ----

static void write_scalar(struct sn_writer *w, sn_value v, uint32_t id) {
  struct sn_module *m = w->m;
  sn_shape shape = sn_shape_of(m, v);
  bool is_spec = sn_op(m, v) == SN_OP_SPEC_CONSTANT;
  uint64_t bits = sn_scalar_bits(m, v);
  uint32_t opcode = is_spec ? SN_SPV_SPEC_CONSTANT : SN_SPV_CONSTANT;
  uint32_t count = sn_num_literals(m, v);
  if (sn_shape_is_bool(shape)) {
    opcode = (is_spec ? SN_SPV_SPEC_CONSTANT_TRUE : SN_SPV_CONSTANT_TRUE) + !bits;
    count = 0;
  } else if (sn_shape_base(shape) == SN_BASE_SINT) {
    bits = (uint64_t)sn_sign_extend(bits, shape);
  }
  uint32_t *words = sn_begin_words(w, SN_SECTION_GLOBALS, opcode, 2 + count);
  words[0] = sn_written(w, sn_type_of(m, v))->id;
  words[1] = id;
  for (uint32_t i = 0; i < count; i++)
    words[2 + i] = (uint32_t)(bits >> 32 * i);
}

static SN_OUT_OF_LINE bool is_zero(const struct sn_module *m, sn_value v) {
  if (!sn_is_constant(m, v))
    return false;
  uint64_t bits = 0;
  for (uint32_t i = 0; i < sn_components(m, v); i++)
    bits |= sn_constant_bits(m, sn_whole(v), i);
  return !bits;
}

// The IR spells a null scalar or vector as a zero, but Vulkan lets only OpConstantNull initialise
// shared memory. So such a source is not written as itself.
static inline bool is_null_initialiser(const struct sn_module *m, sn_value user, sn_value src) {
  return (sn_op(m, user) == SN_OP_VARIABLE || sn_op(m, user) == SN_OP_UNTYPED_VARIABLE_KHR) &&
         sn_storage_class(m, sn_type_of(m, user)) == SN_StorageClassWorkgroup && is_zero(m, src);
}

static uint32_t write_null(struct sn_writer *w, sn_type type) {
  uint32_t *words = sn_begin_words(w, SN_SECTION_GLOBALS, SN_SPV_CONSTANT_NULL, 2);
  words[0] = sn_written(w, type)->id;
  return words[1] = sn_fresh_id(w);
}

static void write_definition(struct sn_writer *w, sn_value v) {
  struct sn_module *m = w->m;
  sn_opcode op = sn_op(m, v);
  uint32_t id = sn_written(w, v)->id;
  if (sn_flags(m, v))
    sn_write_adornments(w, v, id);
  if (op == SN_OP_CONSTANT || op == SN_OP_SPEC_CONSTANT) {
    write_scalar(w, v, id);
    return;
  }
  uint32_t num_srcs = sn_num_srcs(m, v);
  uint32_t few[8];
  uint32_t *ids = num_srcs <= SN_COUNT(few) ? few : sn_scratch(w->env, uint32_t, num_srcs);
  bool looks_ahead = false;
  for (uint32_t i = 0; i < num_srcs; i++) {
    if (is_null_initialiser(m, v, sn_src_value(m, v, i))) {
      ids[i] = write_null(w, sn_type_of(m, sn_src_value(m, v, i)));
      continue;
    }
    struct sn_written_value *src = sn_written(w, sn_src_value(m, v, i));
    src->id = src->id ? src->id : sn_fresh_id(w);
    ids[i] = src->id;
    looks_ahead |= !(src->state & WRITTEN);
  }
  uint32_t opcode = sn_spirv_opcode_of[op];
  if (op == SN_OP_DEBUG_INST)
    opcode = looks_ahead ? SN_SPV_EXT_INST_WITH_FORWARD_REFS_KHR : SN_SPV_EXT_INST;
  enum sn_section section = op == SN_OP_STRING ? SN_SECTION_STRINGS : SN_SECTION_GLOBALS;
  if (op == SN_OP_EXT_INST_IMPORT)
    section = SN_SECTION_IMPORTS;
  if (sn_written(w, v)->state & HELD_BACK)
    section = SN_SECTION_FUNCTIONS;
  uint32_t head[] = {sn_written(w, sn_type_of(m, v))->id, id, sn_spirv_opcode_of[op]};
  if (sn_op_is_spec_operation(op))
    sn_write_by_signature(w, section, SN_SPV_SPEC_CONSTANT_OP, head, 3, v, ids);
  else if (sn_type_of(m, v))
    sn_write_by_signature(w, section, opcode, head, 2, v, ids);
  else
    sn_write_by_signature(w, section, opcode, &id, 1, v, ids);
}

// ---- The walk ----

static inline bool can_be_announced(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_TYPE_POINTER &&
         sn_storage_class(m, v) == SN_StorageClassPhysicalStorageBuffer &&
         sn_op(m, sn_pointee(m, v)) == SN_OP_TYPE_STRUCT;
}

static void announce(struct sn_writer *w, sn_type pointer) {
  struct sn_written_value *written = sn_written(w, pointer);
  if (written->state & ANNOUNCED)
    return;
  written->state |= ANNOUNCED;
  written->id = written->id ? written->id : sn_fresh_id(w);
  uint32_t *words = sn_begin_words(w, SN_SECTION_GLOBALS, SN_SPV_TYPE_FORWARD_POINTER, 2);
  words[0] = written->id;
  words[1] = SN_StorageClassPhysicalStorageBuffer;
  sn_push(w->env, &w->forward_pointers, pointer);
}

static bool is_written(struct sn_writer *w, sn_value v) {
  return sn_written(w, v)->state & WRITTEN;
}

static void await(struct sn_writer *w, sn_value user, sn_value v) {
  const struct sn_module *m = w->m;
  // Functions are written elsewhere, but a reader that meets one needs its type.
  if (sn_op(m, v) == SN_OP_FUNCTION)
    v = sn_type_of(m, v);
  // Debug instructions are written in their own order.
  if (is_written(w, v) || sn_op(m, v) == SN_OP_DEBUG_INST)
    return;
  if (sn_is_type(m, user) && can_be_announced(m, v) && !is_written(w, sn_pointee(m, v)))
    announce(w, v);
  else if (!(sn_written(w, v)->state & OPEN))
    sn_push(w->env, &w->pending_globals, v);
}

static inline void depend_on(struct sn_writer *w, sn_value user, sn_value v) {
  if (!is_written(w, v))
    await(w, user, v);
}

static void open_global(struct sn_writer *w, sn_value v) {
  const struct sn_module *m = w->m;
  struct sn_written_value *written = sn_written(w, v);
  if (written->state & HELD_BACK && !w->functions_written) {
    sn_fail(w->env, SINTER_ERROR_UNSUPPORTED,
            "a non-semantic instruction both names a function and is used by one");
  }
  written->state |= OPEN;
  written->id = written->id ? written->id : sn_fresh_id(w);
  // What the input announced stays so: the rules for 8- and 16-bit types stop at such a pointer.
  if (can_be_announced(m, v) && !sn_is_interned(m, v))
    announce(w, v);
  for (uint32_t i = sn_num_srcs(m, v); i-- > 0;) {
    sn_value src = sn_src_value(m, v, i);
    depend_on(w, v, is_null_initialiser(m, v, src) ? sn_type_of(m, src) : src);
  }
  if (sn_type_of(m, v))
    depend_on(w, v, sn_type_of(m, v));
  sn_for_notes (m, note, v) {
    for (uint32_t i = 0; i < sn_num_srcs(m, note); i++)
      depend_on(w, v, sn_src_value(m, note, i));
  }
}

static void write_with_dependencies(struct sn_writer *w, sn_value root) {
  struct sn_values *stack = &w->pending_globals;
  uint32_t floor = stack->count;
  sn_push(w->env, stack, root);
  while (stack->count > floor || w->forward_pointers.count) {
    if (stack->count == floor)
      sn_push(w->env, stack, sn_pop(&w->forward_pointers));
    sn_value v = *sn_top(stack);
    uint32_t depth = stack->count;
    if (!(sn_written(w, v)->state & OPEN))
      open_global(w, v);
    if (stack->count > depth)
      continue;
    stack->count--;
    if (!is_written(w, v)) {
      write_definition(w, v);
      sn_written(w, v)->state |= WRITTEN;
    }
  }
}

bool sn_hold_back(struct sn_writer *w, sn_value v) {
  const struct sn_module *m = w->m;
  for (uint32_t i = 0; sn_op(m, v) == SN_OP_EXT_INST && i < sn_num_srcs(m, v); i++) {
    sn_value src = sn_src_value(m, v, i);
    if (sn_op(m, src) == SN_OP_FUNCTION || sn_written(w, src)->state & HELD_BACK) {
      sn_written(w, v)->state |= HELD_BACK;
      return true;
    }
  }
  return false;
}

uint32_t sn_write_global(struct sn_writer *w, sn_value v) {
  const struct sn_module *m = w->m;
  if (sn_op(m, v) == SN_OP_FUNCTION)
    return sn_written(w, v)->id = sn_fresh_id(w);
  if (!v || sn_is_deleted(m, v) || sn_block_region(m, sn_block_of(m, v)))
    sn_fail(w->env, SINTER_ERROR_INPUT, "a value is used where its definition does not reach");
  // So that no value is declared while its type still waits for a pointer.
  if (sn_type_of(m, v) && !is_written(w, sn_type_of(m, v)))
    write_with_dependencies(w, sn_type_of(m, v));
  struct sn_written_value *written = sn_written(w, v);
  // The commonest global needs only its type.
  if (sn_op(m, v) == SN_OP_CONSTANT && !sn_flags(m, v) && !written->id &&
      !w->forward_pointers.count) {
    written->state = OPEN | WRITTEN;
    write_scalar(w, v, written->id = sn_fresh_id(w));
  } else {
    write_with_dependencies(w, v);
  }
  return sn_written(w, v)->id;
}
