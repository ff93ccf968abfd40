// Selects what lowering leaves of arithmetic: moves, casts and selects here, and the rest by its
// type. An operation on 8 or 16 bits widens its sources, works in 32, and narrows its result.
#include "compiler/v3d/select_alu.h"

#include "compiler/lower/bit_size.h"

// ---- Looking back ----

struct sn_v3d_arithmetic {
  struct sn_words makers; // by temporary: one past the index of its instruction
  uint32_t num_seen;      // instructions
};

const struct sn_minstr *sn_v3d_maker(struct sn_v3d_selector *s, struct sn_operand operand) {
  const struct sn_machine *p = s->p;
  if (!sn_is_temp(operand))
    return NULL;
  if (!s->arithmetic)
    s->arithmetic = sn_scratch_zeroed(p->env, struct sn_v3d_arithmetic, 1);
  struct sn_v3d_arithmetic *a = s->arithmetic;
  while (a->num_seen < p->instrs.count) {
    const struct sn_minstr *instr = &p->instrs.items[a->num_seen++];
    if (instr->num_dsts == 1 && instr->op >= SN_MOP_FIRST_TARGET && sn_is_temp(*sn_dsts(p, instr)))
      *sn_entry(p->env, &a->makers, sn_dsts(p, instr)->value) = a->num_seen;
  }
  uint32_t after = *sn_entry(p->env, &a->makers, operand.value);
  return after ? &p->instrs.items[after - 1] : NULL;
}

bool sn_v3d_is_made_by(struct sn_v3d_selector *s, struct sn_operand operand, uint32_t op,
                       struct sn_operand srcs[2]) {
  const struct sn_minstr *maker = sn_v3d_maker(s, operand);
  if (!maker || maker->op != op || maker->data)
    return false;
  srcs[0] = sn_srcs(s->p, maker)[0];
  srcs[1] = sn_srcs(s->p, maker)[maker->num_srcs - 1];
  return !((srcs[0].flags | srcs[1].flags) & SN_V3D_MODIFIERS);
}

// ---- Widths ----

// Of one component, as it lies in a register.
static uint32_t bits_of(struct sn_v3d_selector *s, sn_value v) {
  sn_shape shape = sn_shape_of(s->m, v);
  if (shape == SN_SHAPE_POINTER || sn_shape_is_bool(shape))
    return 32;
  if (!sn_shape_components(shape))
    sn_v3d_refuse(s, "the v3d back end cannot hold this %s in registers",
                  sn_op_name(sn_op(s->m, v)));
  if (sn_shape_bits(shape) == 64)
    sn_v3d_refuse(s, "V3D 4.2 has no 64-bit %s", sn_shape_is_float(shape) ? "floats" : "integers");
  return sn_shape_bits(shape);
}

static struct sn_operand wide_source(struct sn_v3d_selector *s, sn_value v, uint32_t slot,
                                     uint32_t component) {
  sn_ref ref = sn_src(s->m, v, slot);
  uint32_t bits = bits_of(s, ref.value);
  struct sn_operand x = sn_v3d_get(s, ref, sn_ref_components(s->m, ref) > 1 ? component : 0);
  if (bits == 32)
    return x;
  if (sn_shape_is_float(sn_shape_of(s->m, ref.value)))
    return sn_v3d_from_half(s, x);
  bool is_signed = sn_extension_of(sn_op(s->m, v), slot) == SN_SIGN_EXTEND;
  return is_signed ? sn_v3d_sign_extend(s, x, bits) : x;
}

// Only a decorated operation still has several components.
static bool select_arithmetic(struct sn_v3d_selector *s, sn_value v, uint32_t component) {
  const struct sn_module *m = s->m;
  struct sn_operand x[3] = {0};
  uint32_t bits = bits_of(s, v);
  for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
    x[i] = wide_source(s, v, i, component);
  sn_shape shape = sn_shape_of(m, v);
  struct sn_operand result = sn_shape_is_bool(shape) ? sn_v3d_select_boolean(s, v, x)
                             : sn_shape_is_float(sn_shape_of(m, sn_src_value(m, v, 0)))
                                 ? sn_v3d_select_float(s, v, x)
                                 : sn_v3d_select_integer(s, v, x);
  if (!result.components)
    return false;
  if (bits < 32)
    result =
        sn_shape_is_float(shape) ? sn_v3d_to_half(s, v, result) : sn_v3d_low_bits(s, result, bits);
  sn_v3d_define(s, v, component, result);
  return true;
}

// ---- Moves ----

// A device address has zeros above its one word.
static struct sn_operand part_of(struct sn_v3d_selector *s, sn_ref from, uint32_t i) {
  return i && sn_is_pointer(s->m, from.value) ? sn_immediate(0) : sn_v3d_get(s, from, i);
}

// Component `i` of a bitcast, which may regroup bits.
static struct sn_operand cast_part(struct sn_v3d_selector *s, sn_ref from, uint32_t bits,
                                   uint32_t i) {
  uint32_t from_bits = bits_of(s, from.value);
  if (from_bits > bits) {
    struct sn_operand whole = part_of(s, from, i * bits / from_bits);
    return sn_v3d_low_bits(s, sn_v3d_with_bits(s, SN_V3D_SHR, whole, i * bits % from_bits), bits);
  }
  uint32_t count = bits / from_bits;
  struct sn_operand result = part_of(s, from, i * count);
  for (uint32_t k = 1; k < count; k++) {
    struct sn_operand part = part_of(s, from, i * count + k);
    result = sn_v3d_merge_bits(s, result, sn_v3d_with_bits(s, SN_V3D_SHL, part, k * from_bits));
  }
  return result;
}

// A boolean that is in a register anyway is a mask.
static struct sn_operand choose(struct sn_v3d_selector *s, sn_value v, uint32_t i) {
  sn_ref test = sn_src(s->m, v, 0);
  uint32_t lane = sn_ref_components(s->m, test) > 1 ? i : 0;
  struct sn_v3d_condition condition = sn_v3d_condition_at(s, test, lane);
  struct sn_operand boolean = sn_v3d_get(s, test, lane);
  struct sn_operand yes = sn_v3d_get(s, sn_src(s->m, v, 1), i);
  struct sn_operand no = sn_v3d_get(s, sn_src(s->m, v, 2), i);
  if (sn_v3d_is_immediate(no, 0) && sn_v3d_is_same(condition.srcs[0], boolean))
    return sn_v3d_compute(s, SN_V3D_AND, boolean, yes);
  return sn_v3d_choose(s, condition, yes, no);
}

static bool select_move(struct sn_v3d_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  sn_opcode op = sn_op(m, v);
  bool is_address = sn_is_pointer(m, v) &&
                    sn_storage_class(m, sn_type_of(m, v)) == SN_StorageClassPhysicalStorageBuffer;
  uint32_t parts = is_address ? 1 : sn_components(m, v);
  uint32_t bits = parts ? bits_of(s, v) : 0;
  for (uint32_t i = 0; i < parts; i++) {
    sn_v3d_define(s, v, i,
                  op == SN_OP_VEC      ? sn_v3d_get_src(s, v, i)
                  : op == SN_OP_SELECT ? choose(s, v, i)
                                       : cast_part(s, sn_src(m, v, 0), bits, i));
  }
  return parts;
}

bool sn_v3d_select_alu(struct sn_v3d_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_MOV || op == SN_OP_VEC || op == SN_OP_BITCAST || op == SN_OP_SELECT)
    return select_move(s, v);
  bool is_derivative = op >= SN_OP_DPDX && op <= SN_OP_FWIDTH_COARSE;
  if ((!sn_is(m, v, SN_LANEWISE) && !is_derivative) || sn_num_srcs(m, v) - 1 >= 3)
    return false;
  for (uint32_t i = 0; i < sn_components(m, v); i++)
    if (!select_arithmetic(s, v, i))
      return false;
  return sn_components(m, v);
}
