#include "compiler/ir/builder.h"

#include "compiler/ir/constant.h"

sn_ref sn_build_n(struct sn_builder *b, sn_opcode op, sn_type type, const sn_ref *srcs,
                  uint32_t count) {
  return sn_build(b,
                  &(struct sn_expr){
                      .op = op, .flags = b->flags, .type = type, .num_srcs = count, .srcs = srcs});
}

sn_ref sn_build1(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x) {
  return sn_build_n(b, op, type, &x, 1);
}

sn_ref sn_build2(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x, sn_ref y) {
  return sn_build_n(b, op, type, (sn_ref[]){x, y}, 2);
}

sn_ref sn_build3(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x, sn_ref y, sn_ref z) {
  return sn_build_n(b, op, type, (sn_ref[]){x, y, z}, 3);
}

static sn_ref build_indexed(struct sn_builder *b, sn_opcode op, sn_type type, const sn_ref *srcs,
                            uint32_t count, uint32_t index) {
  return sn_build(b, &(struct sn_expr){op, b->flags, type, count, 1, srcs, &index});
}

sn_ref sn_build_vec(struct sn_builder *b, const sn_ref *scalars, uint32_t count) {
  if (count == 1)
    return scalars[0];
  sn_shape shape = sn_shape_resized(sn_shape_of(b->m, scalars[0].value), count);
  return sn_build_n(b, SN_OP_VEC, sn_shape_type(b->m, shape), scalars, count);
}

sn_ref sn_build_extract(struct sn_builder *b, sn_ref composite, uint32_t index) {
  struct sn_module *m = b->m;
  if (sn_components(m, composite.value))
    return sn_component(m, composite, index);
  sn_type type = sn_element_type(m, sn_type_of(m, composite.value), index);
  return build_indexed(b, SN_OP_COMPOSITE_EXTRACT, type, &composite, 1, index);
}

sn_ref sn_build_insert(struct sn_builder *b, sn_ref composite, uint32_t index, sn_ref element) {
  struct sn_module *m = b->m;
  uint32_t count = sn_ref_components(m, composite);
  if (!count) {
    return build_indexed(b, SN_OP_COMPOSITE_INSERT, sn_type_of(m, composite.value),
                         (sn_ref[]){element, composite}, 2, index);
  }
  sn_ref scalars[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++)
    scalars[i] = i == index ? element : sn_component(m, composite, i);
  return sn_build_vec(b, scalars, count);
}

sn_value sn_add_local(struct sn_module *m, sn_value function, sn_type type) {
  uint32_t storage_class = SN_StorageClassFunction;
  sn_value variable =
      sn_create(m, &(struct sn_expr){.op = SN_OP_VARIABLE,
                                     .type = sn_pointer_type(m, storage_class, type),
                                     .num_literals = 1,
                                     .literals = &storage_class});
  sn_insert(m, variable, sn_locals(m, function), SN_NO_VALUE);
  return variable;
}

static sn_type element_pointer(struct sn_module *m, sn_value parent, uint32_t index) {
  sn_type pointer = sn_type_of(m, parent);
  sn_type element = sn_element_type(m, sn_pointee(m, pointer), index);
  return sn_pointer_type(m, sn_storage_class(m, pointer), element);
}

sn_value sn_build_deref_struct(struct sn_builder *b, sn_value parent, uint32_t member) {
  sn_ref src = sn_whole(parent);
  sn_type type = element_pointer(b->m, parent, member);
  return build_indexed(b, SN_OP_DEREF_STRUCT, type, &src, 1, member).value;
}

sn_value sn_build_deref_array(struct sn_builder *b, sn_value parent, sn_ref index) {
  sn_type type = element_pointer(b->m, parent, 0);
  return sn_build2(b, SN_OP_DEREF_ARRAY, type, sn_whole(parent), index).value;
}

sn_value sn_build_deref_element(struct sn_builder *b, sn_value parent, uint32_t index) {
  struct sn_module *m = b->m;
  if (sn_op(m, sn_pointee(m, sn_type_of(m, parent))) == SN_OP_TYPE_STRUCT)
    return sn_build_deref_struct(b, parent, index);
  return sn_build_deref_array(b, parent, sn_whole(sn_scalar(m, SN_SHAPE_U32, index)));
}

sn_ref sn_build_load(struct sn_builder *b, sn_value pointer) {
  return sn_build1(b, SN_OP_LOAD, sn_pointee(b->m, sn_type_of(b->m, pointer)), sn_whole(pointer));
}

sn_value sn_build_store(struct sn_builder *b, sn_value pointer, sn_ref value) {
  sn_ref srcs[] = {sn_whole(pointer), value};
  return sn_emit(b, &(struct sn_expr){.op = SN_OP_STORE, .num_srcs = 2, .srcs = srcs});
}

sn_region sn_build_region(struct sn_builder *b, sn_opcode op, sn_ref selector) {
  struct sn_expr opener = {.op = op, .num_srcs = selector.value ? 1 : 0, .srcs = &selector};
  sn_region region = sn_add_region(b->m, b->block, b->before, &opener);
  sn_set_location(b->m, region, b->location);
  sn_cursor_at_end(b, sn_first_arm(b->m, region));
  return region;
}

sn_value sn_build_jump(struct sn_builder *b, sn_opcode op, sn_region region) {
  sn_value jump = sn_add_jump(b->m, b->block, op, region);
  sn_set_location(b->m, jump, b->location);
  return jump;
}

void sn_cursor_after_region(struct sn_builder *b, sn_region region) {
  b->block = sn_merge_block(b->m, region);
  b->before = sn_first_after_phis(b->m, b->block);
}
