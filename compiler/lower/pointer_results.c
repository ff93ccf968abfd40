// Turns modf and frexp, which write their second result through a pointer, into the forms that
// return a struct, and a store. The variable can then become a value. One walk; keeps control flow.
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/passes.h"

static void lower(struct sn_module *m, sn_value v) {
  sn_value pointer = sn_src_value(m, v, 1);
  sn_ref members[] = {sn_whole(sn_type_of(m, v)), sn_whole(sn_pointee_of(m, pointer))};
  sn_type type =
      sn_add_global(m, &(struct sn_expr){.op = SN_OP_TYPE_STRUCT, .num_srcs = 2, .srcs = members});
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, v);
  sn_opcode op = sn_op(m, v) == SN_OP_MODF ? SN_OP_MODF_STRUCT : SN_OP_FREXP_STRUCT;
  sn_ref pair = sn_build1(&b, op, type, sn_src(m, v, 0));
  sn_build_store(&b, pointer, sn_build_extract(&b, pair, 1));
  sn_replace_uses(m, v, sn_build_extract(&b, pair, 0));
  sn_delete(m, v);
}

bool sn_pass_lower_pointer_results(struct sn_module *m) {
  uint32_t num_values = m->num_values;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if ((sn_op(m, v) == SN_OP_MODF || sn_op(m, v) == SN_OP_FREXP) &&
            sn_pointee_of(m, sn_src_value(m, v, 1)))
          lower(m, v);
      }
    }
  }
  return m->num_values != num_values;
}
