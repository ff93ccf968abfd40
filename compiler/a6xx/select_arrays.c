// Function variables that are indexed at run time, and kept in registers.
//
// A variable is cut into columns: one for each scalar that remains if its array indices are left
// out, so `vec3 v[5]` has three, of five elements each. A column is one temporary, which
// arrays-to-ssa later renames. So the components of an element share one a0.x, an index needs no
// stride, halves and words may mix, and a column that nothing reads is dead code.
//
// Variables are admitted in the order of their first accesses, until they would fill half of the
// registers; the rest go to scratch memory. Linear in the accesses' chains.
#include "compiler/a6xx/program.h"
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"

enum {
  MOST_VARIABLE_BYTES = 256, // more would cost too many waves
  IN_REGISTERS = 1 << 29,    // marks a variable's place
  UNIT_BYTES = 2,
  HANDLE_BYTES = 8, // two slots
};

// ---- Which variables ----

struct reach {
  sn_value pointer;
  uint32_t length; // of the columns, as far as the steps to here tell
};

// The elements of a column that a step chooses among: 1 if it chooses a column, and 0 if neither.
static uint32_t span_of_step(const struct sn_module *m, sn_value step) {
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
    return 1;
  sn_type outer = sn_pointee_of(m, sn_src_value(m, step, 0));
  if (!sn_components(m, outer))
    return sn_num_elements(m, outer);
  uint64_t lane;
  return sn_scalar_constant(m, sn_src(m, step, 1), &lane) && lane < sn_components(m, outer);
}

// Is it only loaded and stored, in columns of at most this length?
static bool has_columns(const struct sn_module *m, sn_value variable, uint32_t longest) {
  struct SN_VECTOR(struct reach) stack = {0};
  sn_push(m->env, &stack, (struct reach){variable, 1});
  while (stack.count) {
    struct reach reach = sn_pop(&stack);
    if (!reach.length || reach.length > longest)
      return false;
    sn_for_uses (m, use, reach.pointer) {
      sn_value user = sn_user(m, use);
      sn_opcode op = sn_op(m, user);
      if (op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY)
        sn_push(m->env, &stack, (struct reach){user, reach.length * span_of_step(m, user)});
      else if (op != SN_OP_LOAD && op != SN_OP_STORE && !sn_op_is(op, SN_PREAMBLE | SN_WEAK))
        return false;
    }
  }
  return true;
}

static bool holds_handles(const struct sn_module *m, sn_type type) {
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY)
    type = sn_element_type(m, type, 0);
  return sn_is_handle_type(m, type);
}

// The variable's place, or 0. A column takes at most a third of the registers, so that a write
// which has to copy it still finds room.
static uint32_t admit(struct sn_selector *s, sn_value variable) {
  struct sn_resources *r = s->resources;
  uint32_t limit = sn_a6xx_sure_units(s->out);
  sn_type type = sn_pointee_of(s->m, variable);
  // Handles have nowhere else to go, so they may take more than half, and be spilled.
  bool is_opaque = holds_handles(s->m, type);
  uint32_t bytes = is_opaque ? HANDLE_BYTES * sn_vectors_in(s, type)
                             : sn_type_layout(sn_layouts_of(s), type).packed_size;
  uint32_t first = r->array_units;
  uint32_t room = is_opaque ? SN_A6XX_REGISTER_UNITS : limit / 2;
  if (!bytes || bytes > MOST_VARIABLE_BYTES || first + bytes / UNIT_BYTES > room ||
      !has_columns(s->m, variable, SN_MIN(limit / 2 / 3, SN_LONGEST_TEMP)))
    return 0;
  if (!r->columns)
    r->columns = sn_scratch_zeroed(s->m->env, sn_temp, SN_A6XX_REGISTER_UNITS);
  r->array_units += (bytes + 1) / UNIT_BYTES;
  return IN_REGISTERS | first;
}

// One that is not admitted gets scratch memory at this access, and so is tried only once.
bool sn_is_register_array(struct sn_selector *s, sn_value pointer) {
  if (sn_class_of(s->m, pointer) != SN_StorageClassFunction)
    return false;
  sn_value variable = sn_variable_of(s, pointer);
  uint32_t *place = &s->resources->places[sn_index(s->m, variable)];
  if (!*place)
    *place = admit(s, variable);
  return *place & IN_REGISTERS;
}

// ---- Accesses ----

struct access {
  uint32_t unit;   // names the first column: where its element 0 would lie in packed memory
  uint32_t stride; // from there to the next component's
  uint32_t length;
  uint32_t element;
  struct sn_operand index; // a0, or an immediate 0
};

// No index of this form is greater, as an unsigned number.
static uint32_t bound_of(const struct sn_module *m, sn_ref index) {
  sn_opcode op = sn_op(m, index.value);
  uint64_t bits;
  if (sn_scalar_constant(m, index, &bits))
    return (uint32_t)bits;
  if (op != SN_OP_BITWISE_AND && op != SN_OP_UMIN && op != SN_OP_SHIFT_RIGHT_LOGICAL)
    return UINT32_MAX;
  if (sn_ref_components(m, sn_whole(index.value)) != 1 ||
      !sn_scalar_constant(m, sn_src(m, index.value, 1), &bits))
    return UINT32_MAX;
  return op == SN_OP_SHIFT_RIGHT_LOGICAL ? UINT32_MAX >> (bits & 31) : (uint32_t)bits;
}

// An index out of range reaches some element of the column, and never another register.
static void set_index(struct sn_selector *s, struct access *access, struct sn_address index,
                      bool is_in_range) {
  access->element = SN_MIN(index.constant, access->length - 1);
  access->index = sn_immediate(0);
  if (sn_is_absent(index.dynamic))
    return;
  if (!is_in_range)
    index.dynamic = sn_alu2(s, SN_A6XX_MIN_U, index.dynamic,
                            sn_immediate(access->length - 1 - access->element));
  struct sn_operand narrow = sn_convert(s, index.dynamic, SN_A6XX_U32, SN_A6XX_U16);
  access->index = sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_A0, true);
  sn_append(s->p, SN_A6XX_MOVA, &access->index, 1, &narrow, 1);
}

static struct access begin_access(struct sn_selector *s, sn_value step) {
  const struct sn_module *m = s->m;
  const struct sn_layouts *layouts = sn_layouts_of(s);
  sn_shape shape = sn_shape_of(m, sn_pointee_of(m, step));
  bool is_short =
      sn_shape_components(shape) && !sn_shape_is_bool(shape) && sn_shape_bits(shape) == 16;
  struct access access = {.stride = is_short ? 1 : 2, .length = 1};
  struct sn_address index = {sn_absent(), 0};
  bool is_in_range = true;
  for (sn_value parent; (parent = sn_deref_parent(m, step)); step = parent) {
    struct sn_part outer = {.type = sn_pointee_of(m, parent), .packed = true};
    uint64_t part = 0;
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT) {
      part = sn_literal(m, step, 0);
    } else if (sn_components(m, outer.type)) {
      sn_scalar_constant(m, sn_src(m, step, 1), &part);
    } else {
      sn_add_index(s, &index, sn_src(m, step, 1), access.length);
      is_in_range &= bound_of(m, sn_src(m, step, 1)) < span_of_step(m, step);
      access.length *= span_of_step(m, step);
    }
    access.unit += (uint32_t)sn_subpart(layouts, outer, part).offset / UNIT_BYTES;
  }
  access.unit += s->resources->places[sn_index(m, step)] - IN_REGISTERS;
  set_index(s, &access, index, is_in_range);
  return access;
}

static struct sn_operand column_of(struct sn_selector *s, const struct access *access,
                                   uint32_t component, bool half) {
  sn_temp *column = &s->resources->columns[access->unit + component * access->stride];
  if (!*column) {
    *column = sn_new_temp(s->p, half, access->length).value;
    sn_marray_push(s->p, &s->out->arrays, *column);
  }
  return sn_temp_operand(s->p, *column);
}

void sn_load_array(struct sn_selector *s, sn_value load) {
  struct access access = begin_access(s, sn_src_value(s->m, load, 0));
  bool half = sn_takes_half(s, load);
  for (uint32_t used = sn_used_parts(s->m, load); used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    struct sn_operand srcs[] = {column_of(s, &access, i, half), access.index};
    struct sn_operand dst = sn_new_temp(s->p, half, 1);
    sn_a6xx_array_move(s->p, SN_A6XX_READ_ARRAY, dst, srcs, access.element);
    sn_define(s, load, i, dst);
  }
}

void sn_store_array(struct sn_selector *s, sn_value store) {
  struct access access = begin_access(s, sn_src_value(s->m, store, 0));
  sn_ref value = sn_src(s->m, store, 1);
  bool is_pair = sn_is_pointer(s->m, value.value) || sn_has_slots(s->m, value.value);
  uint32_t count = is_pair ? 2 : sn_ref_components(s->m, value);
  for (uint32_t i = 0; i < count; i++) {
    struct sn_operand scalar = sn_get(s, value, i);
    if (sn_is_absent(scalar))
      continue;
    struct sn_operand column = column_of(s, &access, i, sn_is_half(scalar));
    struct sn_operand srcs[] = {scalar, access.index, column};
    sn_a6xx_array_move(s->p, SN_A6XX_WRITE_ARRAY, column, srcs, access.element);
  }
}
