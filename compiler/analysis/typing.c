// Hands an operation to its family of rules, and holds those for selections, calls and entry
// points.
#include <stdarg.h>
#include <stdio.h>

#include "compiler/analysis/typing_internal.h"

void sn_mistyped(const struct sn_typing *t, const char *format, ...) {
  char fault[128];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  t->refuse(t->user, fault);
  __builtin_unreachable();
}

bool sn_same_type(const struct sn_module *m, sn_type a, sn_type b) {
  if (a == b)
    return a;
  if (sn_op(m, a) != sn_op(m, b))
    return false;
  if (sn_is_pointer(m, a))
    return sn_storage_class(m, a) == sn_storage_class(m, b) && sn_pointee(m, a) == sn_pointee(m, b);
  return sn_components(m, a) && sn_shape_of(m, a) == sn_shape_of(m, b);
}

bool sn_ref_has_type(const struct sn_module *m, sn_ref ref, sn_type type) {
  if (ref.swizzle)
    return sn_ref_shape(m, ref) == sn_shape_of(m, type);
  return sn_same_type(m, sn_type_of(m, ref.value), type);
}

// The leading sources that may be types, functions or strings.
static uint32_t num_other_srcs(const struct sn_expr *expr) {
  uint32_t traits = sn_op_traits(expr->op);
  if (traits == SN_WORST_TRAITS || traits & (SN_WEAK | SN_NOTE | SN_JUMP | SN_PREAMBLE))
    return expr->num_srcs;
  switch (expr->op) {
  case SN_OP_LINE:
  case SN_OP_LOCATION:
  case SN_OP_DEBUG_MARKER:
  case SN_OP_ABORT_KHR:
    return expr->num_srcs;
  case SN_OP_COOPERATIVE_MATRIX_LENGTH_KHR:
  case SN_OP_COOPERATIVE_MATRIX_LENGTH_NV:
  case SN_OP_CONSTANT_SIZE_OF_EXT:
  case SN_OP_UNTYPED_VARIABLE_KHR:
  case SN_OP_UNTYPED_ARRAY_LENGTH_KHR:
  case SN_OP_UNTYPED_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR:
    return 1;
  default:
    return 0;
  }
}

// Types have shapes too, and a function has a type, so either could pass for data in the rules.
static void check_srcs_are_data(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  for (uint32_t slot = 0; slot < t->expr->num_srcs; slot++) {
    sn_type type = sn_src_type(t, slot);
    sn_demand(t, sn_shape_of(m, type) || sn_is_data_type(m, type) || slot < num_other_srcs(t->expr),
              "source %u is no data", slot);
  }
}

static void check_select(const struct sn_typing *t) {
  sn_type type = t->expr->type;
  struct sn_numeric condition = sn_numeric_src(t, 0);
  sn_demand(t,
            condition.base == SN_BASE_BOOL &&
                (condition.lanes == 1 || condition.lanes == sn_numeric_type(t->m, type).lanes),
            "its condition is neither one boolean nor one for each component");
  sn_demand_src(t, 1, type);
  sn_demand_src(t, 2, type);
}

// Source 0 of a function's type is what it returns, and the others are its parameters.
static void check_call(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  const struct sn_expr *call = t->expr;
  sn_demand(t, sn_op(m, call->srcs[0].value) == SN_OP_FUNCTION, "source 0 is no function");
  sn_type signature = sn_src_type(t, 0);
  sn_demand(t, call->num_srcs == sn_num_srcs(m, signature), "it has the wrong number of arguments");
  sn_demand_result(t, sn_src_value(m, signature, 0));
  for (uint32_t slot = 1; slot < call->num_srcs; slot++)
    sn_demand_src(t, slot, sn_src_value(m, signature, slot));
}

static sn_type return_type(const struct sn_typing *t) {
  return sn_src_value(t->m, sn_type_of(t->m, t->function), 0);
}

static void check_entry_point(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  const struct sn_expr *entry = t->expr;
  sn_demand(t, sn_op(m, entry->srcs[0].value) == SN_OP_FUNCTION, "source 0 is no function");
  if (entry->op != SN_OP_ENTRY_POINT)
    return;
  for (uint32_t slot = 1; slot < entry->num_srcs; slot++) {
    sn_opcode op = sn_op(m, entry->srcs[slot].value);
    sn_demand(t, op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR,
              "source %u is no variable", slot);
  }
  sn_type signature = sn_src_type(t, 0);
  sn_demand(t,
            sn_op(m, signature) == SN_OP_TYPE_FUNCTION && sn_num_srcs(m, signature) == 1 &&
                sn_op(m, sn_src_value(m, signature, 0)) == SN_OP_TYPE_VOID,
            "its function has parameters or a result");
}

static bool check_control(const struct sn_typing *t) {
  const struct sn_expr *expr = t->expr;
  switch (expr->op) {
  case SN_OP_MOV:
  case SN_OP_PHI:
    for (uint32_t slot = 0; slot < expr->num_srcs; slot++)
      sn_demand_src(t, slot, expr->type);
    return true;
  case SN_OP_SELECT:
    check_select(t);
    return true;
  case SN_OP_IF:
    sn_demand(t, sn_ref_shape(t->m, expr->srcs[0]) == SN_SHAPE_BOOL, "its condition is no boolean");
    return true;
  case SN_OP_FUNCTION_CALL:
    check_call(t);
    return true;
  case SN_OP_RETURN:
    sn_demand(t, sn_op(t->m, return_type(t)) == SN_OP_TYPE_VOID, "the function returns a value");
    return true;
  case SN_OP_RETURN_VALUE:
    sn_demand_src(t, 0, return_type(t));
    return true;
  case SN_OP_ENTRY_POINT:
  case SN_OP_EXECUTION_MODE:
  case SN_OP_EXECUTION_MODE_ID:
    check_entry_point(t);
    return true;
  case SN_OP_EXT_INST:
  case SN_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
  case SN_OP_DEBUG_INST:
    sn_demand(t, sn_op(t->m, expr->srcs[0].value) == SN_OP_EXT_INST_IMPORT,
              "source 0 is no instruction set");
    return true;
  case SN_OP_LINE:
    sn_demand(t, sn_op(t->m, expr->srcs[0].value) == SN_OP_STRING, "source 0 is no string");
    return true;
  default:
    return false;
  }
}

void sn_check_types(const struct sn_typing *t) {
  if (sn_op_result(t->expr->op) == SN_RESULT_TYPE) {
    sn_check_declared_type(t);
    return;
  }
  check_srcs_are_data(t);
  (void)(sn_check_arithmetic(t) || check_control(t) || sn_check_composite(t) ||
         sn_check_memory(t) || sn_check_image(t));
}
