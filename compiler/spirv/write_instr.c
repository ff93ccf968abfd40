// The instructions of a block, and the views that stand for swizzles.
#include "compiler/spirv/writer_internal.h"

// ---- Locations ----

static void write_marker(struct sn_writer *w, enum sn_marker which, sn_value marker) {
  struct sn_module *m = w->m;
  sn_value shown = marker ? marker : w->markers[which];
  uint32_t count = marker ? sn_num_srcs(m, marker) : 1;
  uint32_t *ids = sn_scratch(w->env, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    ids[i] = sn_id_of(w, sn_src_value(m, shown, i));
  if (which == SN_MARKER_LINE) {
    if (marker)
      sn_write_by_signature(w, SN_SECTION_FUNCTIONS, SN_SPV_LINE, NULL, 0, marker, ids);
    else
      sn_begin_words(w, SN_SECTION_FUNCTIONS, SN_SPV_NO_LINE, 0);
    return;
  }
  uint32_t head[] = {sn_id_of(w, sn_type_of(m, shown)), 0};
  head[1] = sn_fresh_id(w);
  if (marker) {
    w->counts.instructions++;
    sn_write_by_signature(w, SN_SECTION_FUNCTIONS, SN_SPV_EXT_INST, head, 2, marker, ids);
  } else {
    sn_code(w, SN_SPV_EXT_INST, head[0], head[1], ids[0],
            which == SN_MARKER_DEBUG_LINE ? SN_DEBUG_NO_LINE : SN_DEBUG_NO_SCOPE);
  }
}

void sn_write_markers(struct sn_writer *w, sn_value location) {
  for (enum sn_marker which = SN_MARKER_COUNT; which-- > 0;) {
    sn_value marker = location ? sn_src_value(w->m, location, which) : SN_NO_VALUE;
    if (marker != w->markers[which])
      write_marker(w, which, marker);
    w->markers[which] = marker;
  }
  w->location = location;
}

// ---- Views ----

uint32_t sn_view_id(struct sn_writer *w, sn_ref ref) {
  struct sn_module *m = w->m;
  sn_shape shape = sn_ref_shape(m, ref);
  if (sn_op(m, ref.value) == SN_OP_UNDEF)
    return sn_id_of_new(w, sn_undef(m, sn_shape_type(m, shape)));
  if (sn_is_constant(m, ref.value)) {
    uint64_t bits[SN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < sn_shape_components(shape); i++)
      bits[i] = sn_constant_bits(m, ref, i);
    return sn_id_of_new(w, sn_constant(m, shape, bits));
  }
  for (uint32_t i = sn_written(w, ref.value)->views; i; i = w->views.items[i - 1].next) {
    if (w->views.items[i - 1].swizzle == ref.swizzle && w->views.items[i - 1].id)
      return w->views.items[i - 1].id;
  }
  return sn_write_global(w, SN_NO_VALUE);
}

// Stacks the steps from `last` back to the first one whose parent has an id, and returns that id.
static uint32_t stack_path(struct sn_writer *w, sn_value last) {
  for (sn_value step = last;; step = sn_src_value(w->m, step, 0)) {
    sn_push(w->env, &w->operands, step);
    if (!sn_extends_path(w->m, step) || sn_written(w, sn_src_value(w->m, step, 0))->id)
      return sn_id_of(w, sn_src_value(w->m, step, 0));
  }
}

// Pops the stacked path into the instruction's indices.
static void write_path(struct sn_writer *w, uint32_t opcode, const uint32_t head[3]) {
  uint32_t *words = sn_begin_code(w, opcode, 3 + w->operands.count);
  memcpy(words, head, 3 * sizeof *words);
  for (words += 3; w->operands.count;)
    *words++ = sn_pop(&w->operands);
}

// `lane` is a further index, or -1.
static void write_extraction(struct sn_writer *w, sn_value last, int lane, uint32_t type,
                             uint32_t id) {
  if (lane >= 0)
    sn_push(w->env, &w->operands, lane);
  uint32_t base = stack_path(w, last);
  for (uint32_t i = lane >= 0; i < w->operands.count; i++)
    w->operands.items[i] = sn_literal(w->m, w->operands.items[i], 0);
  write_path(w, SN_SPV_COMPOSITE_EXTRACT, (uint32_t[]){type, id, base});
}

static uint32_t write_view(struct sn_writer *w, sn_ref ref) {
  struct sn_module *m = w->m;
  uint32_t components = ref.swizzle >> 8;
  uint32_t type = sn_id_of_new(w, sn_ref_type(m, ref));
  bool is_path = sn_op(m, ref.value) == SN_OP_COMPOSITE_EXTRACT && !sn_is_declared(m, ref.value);
  uint32_t whole = is_path ? sn_written(w, ref.value)->id : sn_id_of(w, ref.value);
  uint32_t id = sn_fresh_id(w);
  sn_write_flags(w, sn_flags(m, ref.value) & (SN_RELAXED | SN_NON_UNIFORM), id);
  if (!whole) {
    write_extraction(w, ref.value, (int)sn_ref_lane(ref, 0), type, id);
  } else if (components == 1) {
    sn_code(w, SN_SPV_COMPOSITE_EXTRACT, type, id, whole, sn_ref_lane(ref, 0));
  } else if (sn_components(m, ref.value) == 1) {
    sn_put_code(w, SN_SPV_COMPOSITE_CONSTRUCT, (uint32_t[]){type, id, whole, whole, whole, whole},
                2 + components);
  } else {
    sn_put_code(w, SN_SPV_VECTOR_SHUFFLE,
                (uint32_t[]){type, id, whole, whole, sn_ref_lane(ref, 0), sn_ref_lane(ref, 1),
                             sn_ref_lane(ref, 2), sn_ref_lane(ref, 3)},
                4 + components);
  }
  return id;
}

void sn_write_views(struct sn_writer *w, sn_value v) {
  for (uint32_t i = sn_written(w, v)->views; i; i = w->views.items[i - 1].next)
    w->views.items[i - 1].id = write_view(w, (sn_ref){v, w->views.items[i - 1].swizzle});
}

// ---- Instructions ----

static void write_access_chain(struct sn_writer *w, sn_value last) {
  struct sn_module *m = w->m;
  uint32_t head[3] = {sn_id_of(w, sn_type_of(m, last))};
  head[2] = stack_path(w, last);
  bool as_array = sn_op(m, *sn_top(&w->operands)) == SN_OP_DEREF_PTR_AS_ARRAY;
  uint32_t flags = SN_IN_BOUNDS;
  for (uint32_t i = 0; i < w->operands.count; i++) {
    sn_value step = w->operands.items[i];
    flags &= sn_flags(m, step);
    if (sn_op(m, step) == SN_OP_DEREF_WILDCARD)
      sn_fail(w->env, SINTER_ERROR_UNSUPPORTED, "SPIR-V cannot express a wildcard: lower the copy");
    w->operands.items[i] = sn_op(m, step) == SN_OP_DEREF_STRUCT
                               ? sn_id_of_new(w, sn_scalar(m, SN_SHAPE_I32, sn_literal(m, step, 0)))
                               : sn_ref_id(w, sn_src(m, step, 1));
  }
  head[1] = sn_define_local(w, last);
  // Vulkan has no OpInBoundsPtrAccessChain.
  uint32_t plain = flags ? SN_SPV_IN_BOUNDS_ACCESS_CHAIN : SN_SPV_ACCESS_CHAIN;
  write_path(w, as_array ? SN_SPV_PTR_ACCESS_CHAIN : plain, head);
}

static void write_vec(struct sn_writer *w, sn_value v) {
  struct sn_vec_plan plan = sn_plan_vec(w, v);
  uint32_t words[2 + 2 * SN_MAX_COMPONENTS] = {sn_id_of(w, sn_type_of(w->m, v))};
  uint32_t count = 2;
  for (uint32_t i = 0; i < plan.num_srcs; i++)
    words[count++] = sn_ref_id(w, plan.srcs[i]);
  for (uint32_t i = 0; i < plan.num_literals; i++)
    words[count++] = plan.literals[i];
  words[1] = sn_define_local(w, v);
  sn_put_code(w, plan.opcode, words, count);
}

static void write_with_scalar(struct sn_writer *w, sn_value v, uint32_t slot) {
  struct sn_module *m = w->m;
  uint32_t type = sn_id_of(w, sn_type_of(m, v));
  uint32_t scalar = sn_ref_id(w, sn_component(m, sn_src(m, v, slot), 0));
  uint32_t other = sn_ref_id(w, sn_src(m, v, !slot));
  if (sn_op(m, v) == SN_OP_FMUL) {
    sn_code(w, SN_SPV_VECTOR_TIMES_SCALAR, type, sn_define_local(w, v), other, scalar);
  } else {
    uint32_t last = sn_ref_id(w, sn_src(m, v, 2));
    sn_code(w, SN_SPV_SELECT, type, sn_define_local(w, v), scalar, other, last);
  }
}

static uint32_t glsl_set(struct sn_writer *w) {
  if (!w->glsl_set) {
    static const uint32_t name[] = {0x4c534c47, 0x6474732e, 0x3035342e, 0}; // "GLSL.std.450"
    uint32_t *words = sn_begin_words(w, SN_SECTION_IMPORTS, SN_SPV_EXT_INST_IMPORT, 5);
    words[0] = w->glsl_set = sn_fresh_id(w);
    memcpy(words + 1, name, sizeof name);
  }
  return w->glsl_set;
}

// Fills the type, the id and the sources. Looking up an id may write a global, but never to the
// section of the functions, where `words` may lie.
static SN_ALWAYS_INLINE void fill_ids(struct sn_writer *w, sn_value v, uint32_t *words,
                                      uint32_t head_count) {
  const struct sn_module *m = w->m;
  uint32_t *id = words + head_count;
  sn_for_srcs (m, use, v)
    *id++ = sn_ref_id(w, sn_use_ref(m, use));
  if (head_count) {
    words[0] = sn_id_of(w, sn_type_of(m, v));
    words[1] = sn_define_local(w, v);
  }
}

static SN_OUT_OF_LINE void write_with_literals(struct sn_writer *w, sn_value v, uint32_t opcode) {
  uint32_t head_count = sn_type_of(w->m, v) ? 2 : 0;
  sn_reserve(w->env, &w->operands, head_count + sn_num_srcs(w->m, v));
  uint32_t *words = w->operands.items;
  fill_ids(w, v, words, head_count);
  w->counts.instructions++;
  sn_write_by_signature(w, SN_SECTION_FUNCTIONS, opcode, words, head_count, v, words + head_count);
}

static SN_OUT_OF_LINE void write_glsl(struct sn_writer *w, sn_value v, uint32_t number) {
  uint32_t *words = sn_begin_code(w, SN_SPV_EXT_INST, 4 + sn_num_srcs(w->m, v));
  fill_ids(w, v, words, 4);
  words[2] = glsl_set(w);
  words[3] = number;
}

static SN_ALWAYS_INLINE void write_generic(struct sn_writer *w, sn_value v, uint32_t opcode) {
  const struct sn_module *m = w->m;
  uint32_t head_count = sn_type_of(m, v) ? 2 : 0;
  if (sn_op(m, v) >= SN_OP_FIRST_GLSL)
    write_glsl(w, v, opcode);
  else if (SN_UNLIKELY(sn_num_literals(m, v)))
    write_with_literals(w, v, opcode);
  else
    fill_ids(w, v, sn_begin_code(w, opcode, head_count + sn_num_srcs(m, v)), head_count);
}

// Recurses at most twice: a sampled image is made of loads.
static void remake_handles(struct sn_writer *w, sn_value user) {
  struct sn_module *m = w->m;
  sn_for_srcs (m, use, user) {
    sn_value src = sn_use_ref(m, use).value;
    if (!sn_is_handle(m, src) || sn_written(w, src)->label == w->label)
      continue;
    if (sn_op(m, src) == SN_OP_SAMPLED_IMAGE && sn_op(m, user) != SN_OP_SAMPLED_IMAGE)
      remake_handles(w, src);
    sn_write_declaration(w, src);
    sn_written(w, src)->label = w->label;
  }
}

static inline bool reads_shapeless(const struct sn_module *m, sn_value v) {
  sn_for_srcs (m, use, v) {
    if (!sn_shape_of(m, sn_use_ref(m, use).value))
      return true;
  }
  return false;
}

// Phis take their sources from other blocks, where those must have an id.
static bool feeds_phi(const struct sn_module *m, sn_value v) {
  sn_for_uses (m, use, v) {
    if (sn_op(m, sn_user(m, use)) == SN_OP_PHI)
      return true;
  }
  return false;
}

static bool is_spelt_out(struct sn_writer *w, sn_value step) {
  return sn_written(w, step)->needed || sn_flags(w->m, step) & SN_DECORATED;
}

void sn_write_instr(struct sn_writer *w, sn_value v) {
  enum { WRITTEN = 1 << 16 }; // in place of an opcode
  struct sn_module *m = w->m;
  sn_opcode op = sn_op(m, v);
  sn_write_location(w, v);
  if (w->has_handles) {
    if (sn_is_handle(m, v) && !feeds_phi(m, v))
      return;
    if (reads_shapeless(m, v))
      remake_handles(w, v);
  }
  uint32_t opcode = sn_spirv_opcode_of[op];
  switch (op) {
  case SN_OP_DEREF_STRUCT:
  case SN_OP_DEREF_ARRAY:
  case SN_OP_DEREF_WILDCARD:
  case SN_OP_DEREF_PTR_AS_ARRAY:
    if (is_spelt_out(w, v))
      write_access_chain(w, v);
    return;
  case SN_OP_COMPOSITE_EXTRACT:
    if (is_spelt_out(w, v)) {
      uint32_t type = sn_id_of(w, sn_type_of(m, v));
      write_extraction(w, v, -1, type, sn_define_local(w, v));
    }
    opcode = WRITTEN;
    break;
  case SN_OP_VEC:
    write_vec(w, v);
    opcode = WRITTEN;
    break;
  case SN_OP_FMUL:
  case SN_OP_SELECT:
    if (sn_scalar_slot(m, v) >= 0) {
      write_with_scalar(w, v, sn_scalar_slot(m, v));
      opcode = WRITTEN;
    }
    break;
  case SN_OP_MOV:
    opcode = SN_SPV_COPY_OBJECT;
    break;
  case SN_OP_DEREF_CAST:
    opcode = SN_SPV_BITCAST;
    break;
  case SN_OP_OFFSET_POINTER:
  case SN_OP_BUFFER_SIZE:
    sn_fail(w->env, SINTER_ERROR_UNSUPPORTED,
            "SPIR-V cannot express %s: explicit offsets are for machine targets", sn_op_name(op));
  case SN_OP_DEBUG_INST:
    opcode = SN_SPV_EXT_INST;
    break;
  case SN_OP_FUNCTION_CALL:
    w->counts.calls++;
    sn_push(w->env, &w->callees, sn_src_value(m, v, 0));
    break;
  default:
    break;
  }
  if (opcode != WRITTEN)
    write_generic(w, v, opcode);
  if (sn_components(m, v) && sn_written(w, v)->views)
    sn_write_views(w, v);
}

void sn_write_declaration(struct sn_writer *w, sn_value v) {
  write_generic(w, v, sn_spirv_opcode_of[sn_op(w->m, v)]);
}
