// The instructions inside a block. Most go by their signature. Those that the IR spells otherwise
// are here: access chains become deref chains, and the ways to rearrange a vector become swizzles
// and `vec`.
#include "compiler/spirv/reader_internal.h"

void sn_define_id(struct sn_reader *r, struct sn_id *entry, struct sn_expr *expr) {
  if (!entry) {
    sn_emit(&r->b, expr);
    return;
  }
  expr->flags |= entry->flags & SN_SEMANTIC_FLAGS;
  sn_ref ref = SN_NO_REF;
  if (r->b.simplify && !(entry->flags & SN_DECORATED))
    ref = r->b.simplify(&r->b, expr);
  if (!ref.value) {
    ref = sn_whole(sn_emit(&r->b, expr));
    if (SN_UNLIKELY(entry->notes))
      sn_attach_waiting_notes(r, entry, ref.value);
  }
  sn_bind(entry, ref);
}

// Makes the id mean an existing value. A move stays only to carry what would change the meaning.
static void define_alias(struct sn_reader *r, struct sn_id *entry, sn_type type, sn_ref ref) {
  if (SN_UNLIKELY(sn_ref_type(r->m, ref) != type))
    sn_malformed(r, "the result does not have the type that its operands give");
  if (SN_UNLIKELY(entry->flags & (SN_DECORATED | SN_NON_UNIFORM)))
    sn_define_id(r, entry,
                 &(struct sn_expr){.op = SN_OP_MOV, .type = type, .num_srcs = 1, .srcs = &ref});
  else
    sn_bind(entry, ref);
}

static void read_generic(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  sn_define_id(r, entry, &expr);
}

// ---- Memory ----

static sn_value read_pointer(struct sn_reader *r, uint32_t id) {
  sn_value pointer = sn_read_value(r, id).value;
  if (SN_UNLIKELY(!sn_is_pointer(r->m, pointer)))
    sn_malformed(r, "id %u is not a pointer", id);
  return pointer;
}

// Spares most loads and stores the typing rules.
static bool points_to_shape(const struct sn_module *m, sn_value pointer, sn_shape shape) {
  sn_type type = sn_type_of(m, pointer);
  return sn_op(m, type) == SN_OP_TYPE_POINTER && sn_shape_components(shape) &&
         sn_shape_of(m, sn_src_value(m, type, 0)) == shape;
}

// Loads and stores without memory operands are a fifth of all instructions, and never fold.
static void read_plain_load(struct sn_reader *r, const uint32_t *instr) {
  struct sn_id *entry = sn_new_id(r, instr[2]);
  sn_ref pointer = sn_read_value(r, instr[3]);
  sn_type type = sn_read_type(r, instr[1]);
  if (!points_to_shape(r->m, pointer.value, sn_shape_of(r->m, type)))
    sn_check_expr(r, &(struct sn_expr){SN_OP_LOAD, 0, type, 1, 0, (sn_ref[]){pointer}, NULL});
  sn_value load = sn_allocate_instr(r->m, SN_OP_LOAD, type, 1, 0, 0);
  sn_init_src(r->m, load, 0, pointer);
  sn_place(&r->b, load);
  if (entry->flags)
    sn_adorn(r, entry, load);
  sn_bind(entry, sn_whole(load));
}

static void check_store(struct sn_reader *r, sn_ref pointer, sn_ref value) {
  sn_ref srcs[] = {pointer, value};
  sn_check_expr(r, &(struct sn_expr){.op = SN_OP_STORE, .num_srcs = 2, .srcs = srcs});
}

static void read_plain_store(struct sn_reader *r, const uint32_t *instr) {
  sn_ref pointer = sn_read_value(r, instr[1]);
  sn_ref value = sn_read_value(r, instr[2]);
  if (!points_to_shape(r->m, pointer.value, sn_ref_shape(r->m, value)))
    check_store(r, pointer, value);
  sn_value store = sn_allocate_instr(r->m, SN_OP_STORE, SN_NO_VALUE, 2, 0, 0);
  sn_init_src(r->m, store, 0, pointer);
  sn_init_src(r->m, store, 1, value);
  sn_place(&r->b, store);
}

// The initialiser becomes a store, which stays right when the function is inlined into a loop.
static void read_variable(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_module *m = r->m;
  uint32_t declaration_words = op == SN_OP_VARIABLE ? 4 : 5;
  sn_need_words(r, instr, declaration_words);
  sn_type type = sn_read_type(r, instr[1]);
  struct sn_id *entry = sn_new_id(r, instr[2]);
  bool suits = op == SN_OP_VARIABLE ? sn_is_data_type(m, sn_pointee(m, type))
                                    : sn_op(m, type) == SN_OP_TYPE_UNTYPED_POINTER_KHR;
  if (!suits || sn_storage_class(m, type) != SN_StorageClassFunction ||
      instr[3] != SN_StorageClassFunction)
    sn_malformed(r, "a function's variable must be a pointer of storage class Function");
  sn_ref data_type = op == SN_OP_VARIABLE ? SN_NO_REF : sn_whole(sn_read_type(r, instr[4]));
  sn_value variable =
      sn_create(m, &(struct sn_expr){op, 0, type, declaration_words - 4, 1, &data_type, instr + 3});
  sn_insert(m, variable, sn_locals(m, r->function), SN_NO_VALUE);
  sn_adorn(r, entry, variable);
  sn_bind(entry, sn_whole(variable));
  if (sn_word_count(instr) > declaration_words) {
    sn_ref initialiser = sn_read_value(r, instr[declaration_words]);
    check_store(r, sn_whole(variable), initialiser);
    sn_build_store(&r->b, variable, initialiser);
  }
}

static sn_value add_deref(struct sn_reader *r, sn_opcode op, sn_type type, sn_value parent,
                          sn_ref index, uint32_t member) {
  bool of_struct = op == SN_OP_DEREF_STRUCT;
  sn_value deref = sn_allocate_instr(r->m, op, type, of_struct ? 1 : 2, of_struct, 0);
  sn_init_src(r->m, deref, 0, sn_whole(parent));
  if (of_struct)
    sn_literals(r->m, deref)[0] = member;
  else
    sn_init_src(r->m, deref, 1, index);
  return sn_place(&r->b, deref);
}

static sn_ref read_index(struct sn_reader *r, uint32_t id) {
  sn_ref index = sn_read_value(r, id);
  sn_shape shape = sn_ref_shape(r->m, index);
  if (SN_UNLIKELY(!sn_shape_is_int(shape) || sn_shape_components(shape) != 1))
    sn_malformed(r, "id %u is not an integer", id);
  return index;
}

// Steps into the parent's pointee. `type` is that of the whole chain, for its last step.
static sn_value read_chain_step(struct sn_reader *r, sn_value parent, sn_ref index, sn_type type) {
  struct sn_module *m = r->m;
  sn_type pointer = sn_type_of(m, parent);
  sn_type composite = sn_pointee(m, pointer);
  bool of_struct = sn_op(m, composite) == SN_OP_TYPE_STRUCT;
  uint64_t member = 0;
  if (of_struct && !sn_scalar_constant(m, index, &member))
    sn_malformed(r, "a struct's member is not chosen by a constant");
  sn_type element = sn_element_type(m, composite, SN_MIN(member, UINT32_MAX));
  if (!element || (type && sn_pointee(m, type) != element))
    sn_malformed(r, "the indices do not fit the types");
  return add_deref(r, of_struct ? SN_OP_DEREF_STRUCT : SN_OP_DEREF_ARRAY,
                   type ? type : sn_pointer_type(m, sn_storage_class(m, pointer), element), parent,
                   index, member);
}

static void read_access_chain(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  bool as_array = op == SN_OP_PTR_ACCESS_CHAIN || op == SN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN;
  bool in_bounds = op == SN_OP_IN_BOUNDS_ACCESS_CHAIN || op == SN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN;
  sn_need_words(r, instr, 4 + as_array);
  uint32_t count = sn_word_count(instr);
  sn_type type = sn_read_type(r, instr[1]);
  struct sn_id *entry = sn_new_id(r, instr[2]);
  sn_value deref = read_pointer(r, instr[3]);
  if (count == 4) {
    define_alias(r, entry, type, sn_whole(deref));
    return;
  }
  sn_type base = sn_type_of(r->m, deref);
  if (!sn_pointee(r->m, type) || sn_storage_class(r->m, type) != sn_storage_class(r->m, base) ||
      (as_array && count == 5 && !sn_same_type(r->m, type, base)))
    sn_malformed(r, "the result is not the kind of pointer that the base is");
  uint32_t flags = (entry->flags & SN_NON_UNIFORM) | (in_bounds ? SN_IN_BOUNDS : 0);
  for (uint32_t word = 4; word < count; word++) {
    sn_ref index = read_index(r, instr[word]);
    bool last = word + 1 == count;
    if (as_array && word == 4) {
      sn_type stepped = last ? type : sn_type_of(r->m, deref);
      deref = add_deref(r, SN_OP_DEREF_PTR_AS_ARRAY, stepped, deref, index, 0);
    } else {
      deref = read_chain_step(r, deref, index, last ? type : SN_NO_VALUE);
    }
    sn_set_flags(r->m, deref, flags);
  }
  if (SN_UNLIKELY(entry->notes))
    sn_attach_waiting_notes(r, entry, deref);
  sn_bind(entry, sn_whole(deref));
}

// ---- Composites ----

static void check_index(struct sn_reader *r, sn_ref composite, uint32_t index) {
  struct sn_module *m = r->m;
  uint32_t components = sn_ref_components(m, composite);
  sn_type type = sn_type_of(m, composite.value);
  uint32_t known = components ? components : sn_num_elements(m, type);
  if (components == 1 || (known && index >= known) ||
      (!components && !sn_element_type(m, type, index)))
    sn_malformed(r, "index %u does not fit the composite", index);
}

static void read_extract(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 4);
  struct sn_id *entry = sn_new_id(r, instr[2]);
  sn_ref ref = sn_read_value(r, instr[3]);
  for (uint32_t word = 4; word < sn_word_count(instr); word++) {
    check_index(r, ref, instr[word]);
    r->b.flags = entry->flags & SN_RELAXED && word + 1 == sn_word_count(instr) ? SN_RELAXED : 0;
    ref = sn_build_extract(&r->b, ref, instr[word]);
  }
  r->b.flags = 0;
  define_alias(r, entry, sn_read_type(r, instr[1]), ref);
}

static void read_insert(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 6);
  struct sn_id *entry = sn_new_id(r, instr[2]);
  uint32_t depth = sn_word_count(instr) - 5;
  const uint32_t *indices = instr + 5;
  sn_reserve(r->env, &r->srcs, depth);
  sn_ref *path = r->srcs.items;
  for (uint32_t i = 0; i < depth; i++) {
    path[i] = i ? sn_build_extract(&r->b, path[i - 1], indices[i - 1]) : sn_read_value(r, instr[4]);
    check_index(r, path[i], indices[i]);
  }
  sn_ref ref = sn_read_value(r, instr[3]);
  if (sn_ref_type(r->m, ref) !=
      sn_element_type(r->m, sn_ref_type(r->m, path[depth - 1]), indices[depth - 1]))
    sn_malformed(r, "the object does not have the element's type");
  r->b.flags = entry->flags & SN_RELAXED;
  for (uint32_t i = depth; i-- > 0;)
    ref = sn_build_insert(&r->b, path[i], indices[i], ref);
  r->b.flags = 0;
  define_alias(r, entry, sn_read_type(r, instr[1]), ref);
}

static void define_vector(struct sn_reader *r, struct sn_id *entry, sn_type type,
                          const sn_ref *scalars, uint32_t count) {
  struct sn_module *m = r->m;
  bool fits = count == sn_components(m, type) && count > 1;
  bool one_source = true;
  uint32_t lanes = 0;
  for (uint32_t i = 0; i < count; i++) {
    fits &= sn_shape_resized(sn_shape_of(m, scalars[i].value), count) == sn_shape_of(m, type);
    one_source &= scalars[i].value == scalars[0].value;
    lanes |= sn_ref_lane(scalars[i], 0) << 2 * i;
  }
  if (!fits)
    sn_malformed(r, "the operands do not fit the vector");
  if (one_source) {
    sn_ref ref = sn_swizzled(m, sn_whole(scalars[0].value), sn_make_swizzle(lanes, count));
    define_alias(r, entry, type, ref);
  } else {
    sn_define_id(
        r, entry,
        &(struct sn_expr){.op = SN_OP_VEC, .type = type, .num_srcs = count, .srcs = scalars});
  }
}

static void read_construct(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  uint32_t components = sn_components(r->m, expr.type);
  if (!components) {
    sn_define_id(r, entry, &expr);
    return;
  }
  sn_ref scalars[SN_MAX_COMPONENTS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < expr.num_srcs; i++) {
    for (uint32_t lane = 0; lane < sn_ref_components(r->m, expr.srcs[i]); lane++)
      scalars[count++] = sn_component(r->m, expr.srcs[i], lane);
  }
  for (; op == SN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT && count < components; count++)
    scalars[count] = scalars[0];
  define_vector(r, entry, expr.type, scalars, count);
}

static void read_shuffle(struct sn_reader *r, const uint32_t *instr) {
  struct sn_module *m = r->m;
  sn_need_words(r, instr, 7);
  sn_type type = sn_read_type(r, instr[1]);
  sn_ref halves[] = {sn_read_value(r, instr[3]), sn_read_value(r, instr[4])};
  uint32_t sizes[] = {sn_ref_components(m, halves[0]), sn_ref_components(m, halves[1])};
  uint32_t count = sn_word_count(instr) - 5;
  if (!sizes[0] || !sizes[1] || count > SN_MAX_COMPONENTS) {
    read_generic(r, SN_OP_VECTOR_SHUFFLE, instr);
    return;
  }
  // An undefined lane repeats a defined one, so that it brings in no further source.
  uint32_t spare = 0;
  for (uint32_t i = 0; i < count; i++)
    spare = instr[5 + i] != UINT32_MAX ? instr[5 + i] : spare;
  sn_ref scalars[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane = instr[5 + i] != UINT32_MAX ? instr[5 + i] : spare;
    if (lane >= sizes[0] + sizes[1])
      sn_malformed(r, "component %u does not fit the vectors", lane);
    scalars[i] = lane < sizes[0] ? sn_component(m, halves[0], lane)
                                 : sn_component(m, halves[1], lane - sizes[0]);
  }
  define_vector(r, sn_new_id(r, instr[2]), type, scalars, count);
}

// A scalar beside vectors is splatted, which makes the operation lanewise.
static void read_with_scalar(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  uint32_t components = sn_components(r->m, expr.type);
  sn_ref *scalar = &r->srcs.items[op == SN_OP_SELECT ? 0 : 1];
  if (components > 1 && sn_ref_components(r->m, *scalar) == 1) {
    *scalar = sn_splat(r->m, *scalar, components);
    expr.op = op == SN_OP_SELECT ? op : SN_OP_FMUL;
  }
  sn_define_id(r, entry, &expr);
}

// ---- Calls ----

static void read_call(struct sn_reader *r, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, SN_OP_FUNCTION_CALL, instr, &expr);
  uint32_t index = r->ids[instr[3]].extra;
  r->functions.items[index].num_callers++;
  sn_push(r->env, &r->callees, index);
  sn_define_id(r, entry, &expr);
}

// ---- Dispatch ----

// Returns false at the end of the block's plain instructions.
static bool read_rare(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  if (!op)
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "it is not part of Vulkan's SPIR-V");
  if (sn_op_is(op, SN_TERMINATOR))
    return false;
  if (sn_op_is(op, SN_NOT_IN_IR | SN_NOTE | SN_PREAMBLE | SN_CONSTANT) || op == SN_OP_PHI ||
      op == SN_OP_FUNCTION || op == SN_OP_FUNCTION_PARAMETER || op == SN_OP_SPEC_CONSTANT ||
      op == SN_OP_SPEC_CONSTANT_COMPOSITE || op == SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT ||
      sn_op_result(op) > SN_RESULT_VALUE)
    sn_malformed(r, "it does not belong at this place in a block");
  read_generic(r, op, instr);
  return true;
}

static SN_ALWAYS_INLINE bool read_instr(struct sn_reader *r, const uint32_t *instr) {
  if (instr[0] == (4 << 16 | SN_SPV_LOAD)) {
    read_plain_load(r, instr);
    return true;
  }
  sn_opcode op = sn_op_from_spirv(sn_opcode_number(instr));
  switch (op) {
  case SN_OP_STORE:
    if (sn_word_count(instr) != 3)
      return read_rare(r, op, instr);
    read_plain_store(r, instr);
    return true;
  case SN_OP_VARIABLE:
  case SN_OP_UNTYPED_VARIABLE_KHR:
    read_variable(r, op, instr);
    return true;
  case SN_OP_ACCESS_CHAIN:
  case SN_OP_IN_BOUNDS_ACCESS_CHAIN:
  case SN_OP_PTR_ACCESS_CHAIN:
  case SN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    read_access_chain(r, op, instr);
    return true;
  case SN_OP_COMPOSITE_EXTRACT:
    read_extract(r, instr);
    return true;
  case SN_OP_COMPOSITE_INSERT:
    read_insert(r, instr);
    return true;
  case SN_OP_COMPOSITE_CONSTRUCT:
  case SN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
    read_construct(r, op, instr);
    return true;
  case SN_OP_VECTOR_SHUFFLE:
    read_shuffle(r, instr);
    return true;
  case SN_OP_VECTOR_TIMES_SCALAR:
  case SN_OP_SELECT:
    read_with_scalar(r, op, instr);
    return true;
  case SN_OP_FUNCTION_CALL:
    read_call(r, instr);
    return true;
  case SN_OP_COPY_OBJECT:
    sn_need_words(r, instr, 4);
    define_alias(r, sn_new_id(r, instr[2]), sn_read_type(r, instr[1]), sn_read_value(r, instr[3]));
    return true;
  case SN_OP_BITCAST:
    sn_need_words(r, instr, 4);
    read_generic(r, sn_is_pointer(r->m, sn_read_type(r, instr[1])) ? SN_OP_DEREF_CAST : op, instr);
    return true;
  case SN_OP_UNDEF:
    sn_need_words(r, instr, 3);
    sn_bind(sn_new_id(r, instr[2]), sn_whole(sn_undef(r->m, sn_read_type(r, instr[1]))));
    return true;
  case SN_OP_EXT_INST:
  case SN_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
    sn_read_ext_inst(r, instr);
    return true;
  case SN_OP_LINE:
  case SN_OP_NO_LINE:
  case SN_OP_NOP:
    return sn_read_marker(r, instr);
  case SN_OP_BRANCH:
  case SN_OP_BRANCH_CONDITIONAL:
  case SN_OP_SELECTION_MERGE:
  case SN_OP_LOOP_MERGE:
    return false;
  default:
    return read_rare(r, op, instr);
  }
}

// The scan made sure that each function ends in an OpFunctionEnd, at which this fails.
const uint32_t *sn_read_instrs(struct sn_reader *r, const uint32_t *instr) {
  for (;; instr += sn_word_count(instr)) {
    r->at = instr;
    if (!read_instr(r, instr))
      return instr;
  }
}
