// The values of the function as machine operands, and the shorthands that every part builds with.
#include "compiler/a6xx/select.h"

#include <stdarg.h>
#include <stdio.h>

void sn_refuse(struct sn_selector *s, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  sn_fail(s->m->env, SINTER_ERROR_UNSUPPORTED, "%s", text);
}

// ---- Values ----

bool sn_takes_half(struct sn_selector *s, sn_value v) {
  sn_shape shape = sn_shape_of(s->m, v);
  if (shape == SN_SHAPE_POINTER || sn_shape_is_bool(shape))
    return shape != SN_SHAPE_POINTER;
  if (sn_has_slots(s->m, v))
    return false;
  if (!sn_shape_components(shape))
    sn_refuse(s, "the a6xx back end cannot hold this %s in registers", sn_op_name(sn_op(s->m, v)));
  if (sn_shape_bits(shape) != 16 && sn_shape_bits(shape) != 32)
    sn_refuse(s, "the Adreno 630 has no %u-bit types", sn_shape_bits(shape));
  return sn_shape_bits(shape) == 16;
}

uint32_t sn_num_parts(const struct sn_selector *s, sn_value v) {
  return sn_is_pointer(s->m, v) || sn_has_slots(s->m, v) ? 2 : sn_components(s->m, v);
}

struct sn_operand sn_get(struct sn_selector *s, sn_ref ref, uint32_t component) {
  const struct sn_module *m = s->m;
  sn_value v = ref.value;
  if (sn_is_constant(m, v))
    return sn_make_operand(SN_OPERAND_IMMEDIATE, (uint32_t)sn_constant_bits(m, ref, component),
                           sn_takes_half(s, v));
  if (sn_op(m, v) == SN_OP_UNDEF || sn_op(m, v) == SN_OP_CONSTANT_NULL)
    return sn_make_operand(sn_op(m, v) == SN_OP_UNDEF ? SN_OPERAND_UNDEFINED : SN_OPERAND_IMMEDIATE,
                           0, sn_takes_half(s, v));
  struct sn_operand operand = sn_selected_part(&s->values, m, v, sn_ref_lane(ref, component));
  if (!operand.components)
    sn_refuse(s, "the a6xx back end cannot use this %s as a value", sn_op_name(sn_op(m, v)));
  return operand;
}

struct sn_operand sn_get_src(struct sn_selector *s, sn_value v, uint32_t slot) {
  return sn_get(s, sn_src(s->m, v, slot), 0);
}

void sn_split(struct sn_selector *s, struct sn_operand vector, struct sn_operand *components) {
  if (vector.components == 1) {
    components[0] = vector;
    return;
  }
  for (uint32_t i = 0; i < vector.components; i++)
    components[i] = sn_new_temp(s->p, sn_is_half(vector), 1);
  vector.flags &= SN_HALF;
  sn_append(s->p, SN_MOP_SPLIT, components, vector.components, &vector, 1);
}

void sn_define_all(struct sn_selector *s, sn_value v, struct sn_operand vector) {
  struct sn_operand components[SN_MAX_VECTOR];
  sn_split(s, vector, components);
  for (uint32_t i = 0; i < SN_MIN(vector.components, sn_num_parts(s, v)); i++)
    sn_define(s, v, i, components[i]);
}

struct sn_operand sn_in_register(struct sn_selector *s, struct sn_operand operand) {
  return sn_is_temp(operand) ? operand : sn_a6xx_move(s->p, operand);
}

struct sn_operand sn_collect(struct sn_selector *s, const struct sn_operand *scalars,
                             uint32_t count) {
  if (count == 1)
    return sn_in_register(s, scalars[0]);
  struct sn_operand vector = sn_new_temp(s->p, sn_is_half(scalars[0]), count);
  sn_append(s->p, SN_MOP_COLLECT, &vector, 1, scalars, count);
  return vector;
}

// ---- Arithmetic ----

static struct sn_operand alu(struct sn_selector *s, uint32_t op, const struct sn_operand *srcs,
                             uint32_t count) {
  struct sn_operand result = sn_new_temp(s->p, sn_is_half(srcs[count - 1]), 1);
  sn_append(s->p, op, &result, 1, srcs, count);
  return result;
}

// Gives an immediate the width of the operand beside it.
static struct sn_operand as_wide_as(struct sn_operand operand, struct sn_operand other) {
  if (operand.kind == SN_OPERAND_IMMEDIATE && sn_is_half(other) && !sn_is_half(operand))
    return sn_make_operand(SN_OPERAND_IMMEDIATE, operand.value & UINT16_MAX, true);
  return operand;
}

struct sn_operand sn_alu1(struct sn_selector *s, uint32_t op, struct sn_operand a) {
  return alu(s, op, &a, 1);
}

struct sn_operand sn_alu2(struct sn_selector *s, uint32_t op, struct sn_operand a,
                          struct sn_operand b) {
  return alu(s, op, (struct sn_operand[]){as_wide_as(a, b), as_wide_as(b, a)}, 2);
}

struct sn_operand sn_alu3(struct sn_selector *s, uint32_t op, struct sn_operand a,
                          struct sn_operand b, struct sn_operand c) {
  return alu(s, op, (struct sn_operand[]){a, b, c}, 3);
}

struct sn_operand sn_convert(struct sn_selector *s, struct sn_operand a, enum sn_a6xx_type from,
                             enum sn_a6xx_type to) {
  if (from == to)
    return a;
  bool is_full = to == SN_A6XX_F32 || to == SN_A6XX_U32 || to == SN_A6XX_S32;
  struct sn_operand result = sn_new_temp(s->p, !is_full, 1);
  struct sn_minstr *instr = sn_append(s->p, SN_A6XX_MOV, &result, 1, &a, 1);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_SOURCE_TYPE, from);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, to);
  return result;
}

static void emit_compare(struct sn_selector *s, uint32_t op, enum sn_a6xx_condition condition,
                         struct sn_operand result, struct sn_operand a, struct sn_operand b) {
  struct sn_operand srcs[] = {as_wide_as(a, b), as_wide_as(b, a)};
  sn_a6xx_set_field(sn_append(s->p, op, &result, 1, srcs, 2), SN_A6XX_FIELD_CONDITION, condition);
}

struct sn_operand sn_compare(struct sn_selector *s, uint32_t op, enum sn_a6xx_condition condition,
                             struct sn_operand a, struct sn_operand b) {
  struct sn_operand result = sn_new_temp(s->p, true, 1);
  *sn_entry(s->m->env, &s->comparisons, result.value) = s->p->instrs.count + 1;
  emit_compare(s, op, condition, result, a, b);
  return result;
}

// A boolean that this block compared is compared again, straight into the register that its user
// needs, and dead code takes the first if nothing else wants it. From an earlier block, that would
// keep two sources alive in place of one result.
static bool compare_again(struct sn_selector *s, struct sn_operand condition,
                          struct sn_operand result) {
  const struct sn_machine *p = s->p;
  uint32_t after =
      sn_is_temp(condition) ? *sn_entry(s->m->env, &s->comparisons, condition.value) : 0;
  if (after <= p->blocks.items[p->blocks.count - 1].first)
    return false;
  const struct sn_minstr *first = &p->instrs.items[after - 1];
  emit_compare(s, first->op, sn_a6xx_field(first, SN_A6XX_FIELD_CONDITION), result,
               sn_srcs(p, first)[0], sn_srcs(p, first)[1]);
  return true;
}

struct sn_operand sn_predicate(struct sn_selector *s, struct sn_operand condition) {
  struct sn_operand p0 = sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_P0, false);
  if (!compare_again(s, condition, p0))
    emit_compare(s, SN_A6XX_CMPS_S, SN_A6XX_NE, p0, condition, sn_immediate(0));
  return p0;
}

// sel wants a condition as wide as what it chooses from.
struct sn_operand sn_choose(struct sn_selector *s, struct sn_operand condition,
                            struct sn_operand yes, struct sn_operand no) {
  yes = as_wide_as(yes, no);
  no = as_wide_as(no, yes);
  if (sn_is_half(yes))
    return sn_alu3(s, SN_A6XX_SEL_B16, yes, condition, no);
  struct sn_operand wide = sn_new_temp(s->p, false, 1);
  if (!compare_again(s, condition, wide))
    wide = sn_convert(s, condition, SN_A6XX_U16, SN_A6XX_U32);
  return sn_alu3(s, SN_A6XX_SEL_B32, yes, wide, no);
}

static struct sn_operand shifted_left(struct sn_selector *s, struct sn_operand a, uint32_t bits) {
  return bits ? sn_alu2(s, SN_A6XX_SHL_B, a, sn_immediate(bits)) : a;
}

// The multiplier has 16 or 24 bits, so a full product takes three steps; shifts are often fewer.
struct sn_operand sn_multiply(struct sn_selector *s, struct sn_operand a, struct sn_operand b) {
  if (a.kind == SN_OPERAND_IMMEDIATE && b.kind != SN_OPERAND_IMMEDIATE)
    return sn_multiply(s, b, a);
  int ones = b.kind == SN_OPERAND_IMMEDIATE ? __builtin_popcount(b.value) : 0;
  if (ones == 1)
    return shifted_left(s, a, __builtin_ctz(b.value));
  if (sn_is_half(a))
    return sn_alu2(s, SN_A6XX_MUL_S24, a, b);
  if (ones == 2) {
    struct sn_operand low = shifted_left(s, a, __builtin_ctz(b.value));
    return sn_alu2(s, SN_A6XX_ADD_U, low, shifted_left(s, a, 31 - __builtin_clz(b.value)));
  }
  struct sn_operand product = sn_alu2(s, SN_A6XX_MULL_U, a, b);
  product = sn_alu3(s, SN_A6XX_MADSH_M16, a, b, product);
  return sn_alu3(s, SN_A6XX_MADSH_M16, b, a, product);
}
