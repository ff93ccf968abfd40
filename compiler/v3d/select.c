// The values of the function as machine operands, and the shorthands that every part builds with.
#include "compiler/v3d/select.h"

struct sn_operand sn_v3d_get(struct sn_v3d_selector *s, sn_ref ref, uint32_t component) {
  const struct sn_module *m = s->m;
  sn_value v = ref.value;
  if (sn_is_constant(m, v))
    return sn_immediate(sn_shape_is_bool(sn_shape_of(m, v))
                            ? -(uint32_t)(sn_constant_bits(m, ref, component) != 0)
                            : (uint32_t)sn_constant_bits(m, ref, component));
  if (sn_op(m, v) == SN_OP_UNDEF)
    return sn_v3d_undefined();
  if (sn_op(m, v) == SN_OP_CONSTANT_NULL)
    return sn_immediate(0);
  struct sn_operand operand = sn_selected_part(&s->values, m, v, sn_ref_lane(ref, component));
  if (!operand.components && sn_is_pointer(m, v))
    sn_v3d_refuse_variable_pointer(s);
  if (!operand.components)
    sn_v3d_refuse(s, "the v3d back end cannot use this %s as a value", sn_op_name(sn_op(m, v)));
  return operand;
}

struct sn_operand sn_v3d_get_src(struct sn_v3d_selector *s, sn_value v, uint32_t slot) {
  return sn_v3d_get(s, sn_src(s->m, v, slot), 0);
}

static struct sn_operand alu(struct sn_v3d_selector *s, uint32_t op, const struct sn_operand *srcs,
                             uint32_t count) {
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  sn_append(s->p, op, &result, 1, srcs, count);
  return result;
}

struct sn_operand sn_v3d_alu0(struct sn_v3d_selector *s, uint32_t op) {
  return alu(s, op, NULL, 0);
}

struct sn_operand sn_v3d_alu1(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a) {
  return alu(s, op, &a, 1);
}

struct sn_operand sn_v3d_alu2(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a,
                              struct sn_operand b) {
  return alu(s, op, (struct sn_operand[]){a, b}, 2);
}
