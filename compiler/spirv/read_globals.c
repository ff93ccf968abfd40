// Types, constants, specialisation constants and global variables.
#include "compiler/spirv/reader_internal.h"
#include "compiler/spirv/spec_value.h"

static void define_global(struct sn_reader *r, struct sn_id *entry, const struct sn_expr *expr) {
  struct sn_module *m = r->m;
  sn_value v;
  if (sn_op_is_interned(expr->op) && !(entry->flags & SN_DECORATED)) {
    v = sn_intern(m, expr);
    if (entry->notes && !sn_first_note(m, v))
      sn_attach_waiting_notes(r, entry, v);
  } else {
    v = sn_add_global(m, expr);
    sn_adorn(r, entry, v);
  }
  enum sn_result result = sn_op_result(expr->op);
  sn_bind(entry, sn_whole(v));
  entry->kind = result == SN_RESULT_VALUE ? SN_ID_VALUE : SN_ID_OTHER;
  if (result == SN_RESULT_TYPE)
    entry->kind = SN_ID_TYPE;
}

// The pointer gets its identity now, so that structs can hold it, and its pointee later.
static void read_forward_pointer(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 3);
  struct sn_id *entry = sn_id_entry(r, instr[1]);
  if (entry->kind == SN_ID_TYPE)
    return;
  if (instr[2] != SN_StorageClassPhysicalStorageBuffer)
    sn_malformed(r, "a forward pointer is not to a physical storage buffer");
  sn_ref pointee = SN_NO_REF;
  struct sn_expr pointer = {SN_OP_TYPE_POINTER, 0, SN_NO_VALUE, 1, 1, &pointee, instr + 2};
  sn_new_id(r, instr[1])->value = sn_add_global(r->m, &pointer);
  entry->kind = SN_ID_TYPE;
  sn_adorn(r, entry, entry->value);
}

static bool complete_forward_pointer(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 4);
  sn_type pointer = sn_id_entry(r, instr[1])->value;
  if (sn_op(r->m, pointer) != SN_OP_TYPE_POINTER || sn_pointee(r->m, pointer))
    return false;
  sn_type pointee = sn_read_type(r, instr[3]);
  if (sn_op(r->m, pointee) != SN_OP_TYPE_STRUCT)
    sn_malformed(r, "a forward pointer does not point to a struct");
  sn_set_src(r->m, pointer, 0, sn_whole(pointee));
  return true;
}

// A valid module may expect its application to specialise a length of 0.
static void refuse_specialised_empty_array(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 4);
  uint64_t length = 1;
  if (sn_scalar_constant(r->m, sn_read_value(r, instr[3]), &length) && !length) {
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED,
                 "an array has length 0 with these specialisation constants");
  }
}

// A long vector whose count is a constant mixes with plain vectors, so it becomes one. Cooperative
// vectors have the same opcode, and their instructions take nothing else.
static void spell_count_out(struct sn_reader *r, struct sn_expr *vector, uint32_t *literal) {
  uint64_t count;
  if (!r->has_long_vectors || r->has_cooperative_vectors ||
      !sn_scalar_constant(r->m, vector->srcs[1], &count) || !count || count > UINT32_MAX)
    return;
  *literal = count;
  *vector = (struct sn_expr){SN_OP_TYPE_VECTOR, 0, SN_NO_VALUE, 1, 1, vector->srcs, literal};
}

static void read_type(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  if (op == SN_OP_TYPE_POINTER && complete_forward_pointer(r, instr))
    return;
  if (op == SN_OP_TYPE_ARRAY && (r->options->ordinal || r->options->spec_count))
    refuse_specialised_empty_array(r, instr);
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  const uint32_t *operands = instr + (op == SN_OP_TYPE_POINTER ? 3 : 2);
  bool nests = op == SN_OP_TYPE_STRUCT || op == SN_OP_TYPE_FUNCTION;
  for (uint32_t i = 0; i < (nests ? expr.num_srcs : SN_MIN(expr.num_srcs, 1)); i++)
    entry->extra = SN_MAX(entry->extra, r->ids[operands[i]].extra + 1);
  if (entry->extra > SN_MAX_TYPE_DEPTH)
    sn_read_fail(r, SINTER_ERROR_LIMIT, "types nest deeper than %d", SN_MAX_TYPE_DEPTH);
  uint32_t count;
  if (op == SN_OP_TYPE_VECTOR_ID_EXT)
    spell_count_out(r, &expr, &count);
  define_global(r, entry, &expr);
}

static const char *value_for_spec(struct sn_reader *r, struct sn_id *entry, uint32_t *id) {
  const uint32_t *spec_id =
      r->options->spec_count ? sn_waiting_decoration(r, entry, SN_DecorationSpecId) : NULL;
  for (size_t i = spec_id ? r->options->spec_count : 0; i-- > 0;) {
    if (r->options->specs[i].id == *spec_id) {
      *id = *spec_id;
      return r->options->specs[i].value;
    }
  }
  return NULL;
}

static void read_scalar(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_module *m = r->m;
  sn_need_words(r, instr, 3);
  sn_type type = sn_read_type(r, instr[1]);
  struct sn_id *entry = sn_new_id(r, instr[2]);
  sn_shape shape = sn_shape_of(m, type);
  bool is_bool = op != SN_OP_CONSTANT && op != SN_OP_SPEC_CONSTANT;
  bool is_spec = op == SN_OP_SPEC_CONSTANT || op == SN_OP_SPEC_CONSTANT_TRUE ||
                 op == SN_OP_SPEC_CONSTANT_FALSE;
  struct sn_expr expr = {.op = is_spec ? SN_OP_SPEC_CONSTANT : SN_OP_CONSTANT, .type = type};
  uint32_t words[2] = {op == SN_OP_CONSTANT_TRUE || op == SN_OP_SPEC_CONSTANT_TRUE};
  bool is_number = sn_op(m, type) == SN_OP_TYPE_FLOAT || sn_op(m, type) == SN_OP_TYPE_INT;
  expr.num_literals = is_number && sn_literal(m, type, 0) > 32 ? 2 : 1;
  expr.literals = words;
  if (sn_shape_components(shape) > 1 || is_bool != (shape == SN_SHAPE_BOOL) ||
      sn_word_count(instr) != (is_bool ? 3 : 3 + expr.num_literals) ||
      (!sn_shape_components(shape) && sn_op(m, type) != SN_OP_TYPE_FLOAT))
    sn_malformed(r, "the constant does not fit its type");
  if (!is_bool) {
    words[0] = shape ? instr[3] & (uint32_t)sn_shape_mask(shape) : instr[3];
    words[1] = instr[2 + expr.num_literals];
  }
  uint32_t spec_id;
  const char *text = is_spec ? value_for_spec(r, entry, &spec_id) : NULL;
  if (text)
    sn_bind(entry, sn_whole(sn_parse_spec_value(m, shape, spec_id, text)));
  else if (is_spec && r->options->ordinal && shape)
    sn_bind(entry, sn_whole(sn_scalar(m, shape, (uint64_t)words[1] << 32 | words[0])));
  else
    define_global(r, entry, &expr);
}

static bool all_constant(const struct sn_module *m, const struct sn_expr *expr) {
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    sn_value src = expr->srcs[i].value;
    if (!sn_is(m, src, SN_CONSTANT) && sn_op(m, src) != SN_OP_UNDEF)
      return false;
  }
  return true;
}

// Brings any form of a constant vector into the one that constant.h asks for.
static void canonicalise_vector(struct sn_reader *r, struct sn_expr *expr, sn_ref *scalars) {
  struct sn_module *m = r->m;
  sn_shape scalar = sn_shape_scalar(sn_shape_of(m, expr->type));
  uint32_t components = sn_components(m, expr->type);
  for (uint32_t i = 0; i < components; i++) {
    sn_value given = expr->num_srcs ? expr->srcs[SN_MIN(i, expr->num_srcs - 1)].value : SN_NO_VALUE;
    bool known = sn_op(m, given) == SN_OP_CONSTANT;
    if (!known || !sn_is_interned(m, given))
      given = sn_scalar(m, scalar, known ? sn_scalar_bits(m, given) : 0);
    scalars[i] = sn_whole(given);
  }
  *expr = (struct sn_expr){
      .op = SN_OP_CONSTANT_COMPOSITE, .type = expr->type, .num_srcs = components, .srcs = scalars};
}

static void read_composite(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  bool known = all_constant(r->m, &expr);
  if (op == SN_OP_SPEC_CONSTANT_COMPOSITE || op == SN_OP_CONSTANT_COMPOSITE)
    expr.op = known ? SN_OP_CONSTANT_COMPOSITE : SN_OP_SPEC_CONSTANT_COMPOSITE;
  else if (op != SN_OP_CONSTANT_NULL)
    expr.op = known ? SN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT
                    : SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT;
  sn_ref scalars[SN_MAX_COMPONENTS];
  uint32_t components = sn_components(r->m, expr.type);
  if (components == 1) {
    expr = sn_expr_of(r->m, sn_null(r->m, expr.type), scalars);
  } else if (components && known) {
    canonicalise_vector(r, &expr, scalars);
  }
  define_global(r, entry, &expr);
}

// A shuffle of constant vectors, or an insertion into one. These only move bits.
static sn_value fold_components(struct sn_module *m, const struct sn_expr *expr) {
  sn_shape shape = sn_shape_of(m, expr->type);
  uint32_t count = sn_shape_components(shape);
  bool inserts = expr->op == SN_OP_COMPOSITE_INSERT;
  if (count < 2 || expr->num_literals != (inserts ? 1 : count))
    return SN_NO_VALUE;
  for (uint32_t i = 0; i < 2; i++) {
    sn_value source = expr->srcs[i].value;
    if (!sn_is_constant(m, source) ||
        sn_shape_scalar(sn_shape_of(m, source)) != sn_shape_scalar(shape))
      return SN_NO_VALUE;
  }
  // Both sources in a row; a lane past them is undefined, and may as well be zero.
  uint64_t lanes[2 * SN_MAX_COMPONENTS] = {0};
  uint32_t total = 0;
  for (uint32_t i = 0; i < 2; i++)
    for (uint32_t j = 0; j < sn_components(m, expr->srcs[i].value); j++)
      lanes[total++] = sn_constant_bits(m, expr->srcs[i], j);
  uint64_t bits[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane = !inserts ? expr->literals[i] : i == expr->literals[0] ? 0 : i + 1;
    bits[i] = lane < total ? lanes[lane] : 0;
  }
  return sn_constant(m, shape, bits);
}

// With every source known, as after --spec. None if the operation has to stay.
static sn_value fold_spec_operation(struct sn_reader *r, const struct sn_expr *expr) {
  struct sn_module *m = r->m;
  if (expr->op == SN_OP_COMPOSITE_EXTRACT) {
    sn_value v = expr->srcs[0].value;
    for (uint32_t i = 0; i < expr->num_literals; i++) {
      if (sn_op(m, v) != SN_OP_CONSTANT_COMPOSITE || expr->literals[i] >= sn_num_srcs(m, v))
        return SN_NO_VALUE;
      v = sn_src_value(m, v, expr->literals[i]);
    }
    return sn_type_of(m, v) == expr->type ? v : SN_NO_VALUE;
  }
  if (r->options->ordinal &&
      (expr->op == SN_OP_VECTOR_SHUFFLE || expr->op == SN_OP_COMPOSITE_INSERT))
    return fold_components(m, expr);
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    // The float controls are not read yet; those that a machine target admits change nothing here.
    if (!sn_is_constant(m, expr->srcs[i].value) ||
        (sn_shape_is_float(sn_shape_of(m, expr->srcs[i].value)) && !r->options->ordinal))
      return SN_NO_VALUE;
  }
  return r->options->evaluate ? r->options->evaluate(m, expr) : SN_NO_VALUE;
}

static void read_spec_operation(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 4);
  struct sn_expr expr = {.op = sn_op_from_spirv(instr[3]), .type = sn_read_type(r, instr[1])};
  struct sn_id *entry = sn_new_id(r, instr[2]);
  if (!sn_op_is_spec_operation(expr.op))
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "opcode %u cannot be specialised", instr[3]);
  sn_read_operands(r, sn_op_signature(expr.op), instr + 4, sn_word_count(instr) - 4, &expr);
  sn_check_expr(r, &expr);
  sn_value folded = entry->flags & SN_DECORATED ? SN_NO_VALUE : fold_spec_operation(r, &expr);
  if (folded)
    sn_bind(entry, sn_whole(folded));
  else
    define_global(r, entry, &expr);
}

static void read_plain_global(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  define_global(r, entry, &expr);
}

void sn_read_global(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  switch (op) {
  case SN_OP_TYPE_FORWARD_POINTER:
    read_forward_pointer(r, instr);
    break;
  case SN_OP_CONSTANT:
  case SN_OP_CONSTANT_TRUE:
  case SN_OP_CONSTANT_FALSE:
  case SN_OP_SPEC_CONSTANT:
  case SN_OP_SPEC_CONSTANT_TRUE:
  case SN_OP_SPEC_CONSTANT_FALSE:
    read_scalar(r, op, instr);
    break;
  case SN_OP_CONSTANT_NULL:
  case SN_OP_CONSTANT_COMPOSITE:
  case SN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
  case SN_OP_SPEC_CONSTANT_COMPOSITE:
  case SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
    read_composite(r, op, instr);
    break;
  case SN_OP_SPEC_CONSTANT_OP:
    read_spec_operation(r, instr);
    break;
  case SN_OP_VARIABLE:
  case SN_OP_UNTYPED_VARIABLE_KHR:
  case SN_OP_UNDEF:
  case SN_OP_POISON_KHR:
  case SN_OP_STRING:
  case SN_OP_CONSTANT_SIZE_OF_EXT:
  case SN_OP_CONSTANT_DATA_KHR:
  case SN_OP_SPEC_CONSTANT_DATA_KHR:
  case SN_OP_CONSTANT_STRING_AMDX:
  case SN_OP_SPEC_CONSTANT_STRING_AMDX:
    read_plain_global(r, op, instr);
    break;
  default:
    if (sn_op_result(op) != SN_RESULT_TYPE)
      sn_malformed(r, "it does not belong outside a function");
    read_type(r, op, instr);
  }
}
