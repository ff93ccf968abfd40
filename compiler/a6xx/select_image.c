// Storage images and storage texel buffers: typed accesses of category 6, which convert texels by
// the descriptor's format. They pass by the texture cache, so a read sees earlier writes.
// A cube is an array of its faces here, and an image of one dimension needs no second coordinate.
#include "compiler/a6xx/select_texture.h"

enum { CUBE_FACES = 6 };

struct texel {
  struct sn_image_type image;
  struct sn_descriptor descriptor;
  struct sn_operand where;
};

// The texel that an instruction's first two sources name.
static struct texel texel_of(struct sn_selector *s, sn_value v) {
  sn_value source = sn_src_value(s->m, v, 0);
  struct sn_image_type image = sn_image_of(s, v);
  if (image.is_multisampled)
    sn_refuse(s, "the Adreno 630 has no multisampled storage images");
  if (sn_image_operands(s->m, v) & SN_ImageOperandsLod)
    sn_refuse(s, "the Adreno 630 has no levels in storage images");
  if (sn_image_operands(s->m, v) & (SN_ImageOperandsConstOffset | SN_ImageOperandsOffset))
    sn_refuse(s, "the Adreno 630 has no offsets in storage images");
  struct sn_operand coordinates[3];
  uint32_t count = SN_MIN(image.axes + image.is_array, SN_COUNT(coordinates));
  for (uint32_t i = 0; i < count; i++)
    coordinates[i] = sn_get_full(s, sn_src(s->m, v, 1), i);
  struct sn_operand where = sn_collect(s, coordinates, count);
  return (struct texel){image, sn_descriptor_of(s, source), where};
}

// Either of `result` and `data` may be null.
static void emit_access(struct sn_selector *s, uint32_t op, const struct texel *texel,
                        enum sn_a6xx_type type, const struct sn_operand *result,
                        const struct sn_operand *data) {
  struct sn_operand srcs[] = {sn_absent(), texel->where, data ? *data : sn_absent()};
  struct sn_minstr *instr =
      sn_append_bindless(s, op, texel->descriptor, result, srcs, data ? 3 : 2);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, type);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_IS_TYPED, 1);
  instr->reads = result ? SN_GLOBAL : 0;
  instr->writes = data ? SN_GLOBAL : 0;
  if (data)
    s->out->program.flags |= SN_A6XX_WRITES_MEMORY;
}

// ---- Reads and writes ----

static void load(struct sn_selector *s, sn_value v, const struct texel *texel) {
  uint32_t used = sn_used_parts(s->m, v);
  sn_takes_half(s, v);
  enum sn_a6xx_type type = sn_texel_type(s->m, v, sn_shape_of(s->m, v));
  struct sn_operand result =
      sn_new_temp(s->p, sn_a6xx_is_half_type(type), 32 - __builtin_clz(used | 1));
  emit_access(s, SN_A6XX_LDIB, texel, type, &result, NULL);
  sn_define_all(s, v, result);
}

static void store(struct sn_selector *s, sn_value v, const struct texel *texel, sn_ref value) {
  struct sn_operand zero = sn_make_operand(SN_OPERAND_IMMEDIATE, 0, sn_takes_half(s, value.value));
  struct sn_operand channels[SN_MAX_COMPONENTS];
  uint32_t count = sn_texel_format_of(texel->image.format).channels;
  if (!count)
    count = SN_MAX_COMPONENTS;
  for (uint32_t i = 0; i < count; i++)
    channels[i] = i < sn_ref_components(s->m, value) ? sn_get(s, value, i) : zero;
  struct sn_operand data = sn_collect(s, channels, count);
  emit_access(s, SN_A6XX_STIB, texel, sn_texel_type(s->m, v, sn_ref_shape(s->m, value)), NULL,
              &data);
}

// ---- Sizes ----

// Exact below 98,304, which is far more faces than an image can have.
static struct sn_operand count_cubes(struct sn_selector *s, struct sn_operand faces) {
  enum { SHIFT = 18, FACTOR = (1 << SHIFT) / CUBE_FACES + 1 };
  struct sn_operand product = sn_alu2(s, SN_A6XX_MUL_U24, faces, sn_immediate(FACTOR));
  return sn_alu2(s, SN_A6XX_SHR_B, product, sn_immediate(SHIFT));
}

static void select_size(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct sn_descriptor descriptor = sn_descriptor_of(s, sn_src_value(s->m, v, 0));
  struct sn_operand sizes[3];
  uint32_t count = SN_MIN(sn_components(s->m, v), SN_COUNT(sizes));
  struct sn_operand result = sn_new_temp(s->p, false, SN_COUNT(sizes));
  struct sn_operand slot;
  struct sn_minstr *instr = sn_append_bindless(s, SN_A6XX_RESINFO, descriptor, &result, &slot, 1);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_DIMENSIONS, count);
  sn_split(s, result, sizes);
  if (image.dim == SN_DimCube && image.is_array)
    sizes[2] = count_cubes(s, sizes[2]);
  enum sn_a6xx_type type = sn_takes_half(s, v) ? SN_A6XX_U16 : SN_A6XX_U32;
  for (uint32_t i = 0; i < count; i++)
    sn_define(s, v, i, sn_convert(s, sizes[i], SN_A6XX_U32, type));
}

// ---- Atomics ----

static void modify(struct sn_selector *s, sn_value v, const struct texel *texel) {
  sn_opcode op = sn_op(s->m, v);
  if (sn_takes_half(s, v))
    sn_refuse(s, "the Adreno 630 has no 16-bit atomics");
  struct sn_operand data = sn_atomic_data(s, v, true);
  struct sn_operand result = sn_new_temp(s->p, false, data.components);
  struct sn_operand tied = result;
  tied.flags |= SN_TIED;
  bool is_signed = op == SN_OP_ATOMIC_SMIN || op == SN_OP_ATOMIC_SMAX;
  uint32_t machine_op = SN_A6XX_ATOMIC_B_ADD + sn_atomic_op(op) - SN_A6XX_ATOMIC_ADD;
  emit_access(s, machine_op, texel, is_signed ? SN_A6XX_S32 : SN_A6XX_U32, &tied, &data);
  sn_define_all(s, v, result);
}

static void select_atomic(struct sn_selector *s, sn_value v) {
  struct texel texel = texel_of(s, sn_src_value(s->m, v, 0));
  sn_fence_atomic(s, v, false, false);
  if (sn_op(s->m, v) == SN_OP_ATOMIC_LOAD)
    load(s, v, &texel);
  else if (sn_op(s->m, v) == SN_OP_ATOMIC_STORE)
    store(s, v, &texel, sn_src(s->m, v, 3));
  else
    modify(s, v, &texel);
  sn_fence_atomic(s, v, false, true);
}

bool sn_select_storage_image(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (sn_is_image_atomic(s->m, v)) {
    select_atomic(s, v);
    return true;
  }
  if (op != SN_OP_IMAGE_READ && op != SN_OP_IMAGE_WRITE && op != SN_OP_IMAGE_QUERY_SIZE)
    return op == SN_OP_IMAGE_TEXEL_POINTER;
  struct sn_image_type image = sn_image_of(s, v);
  if (!image.is_storage)
    return false;
  if (op == SN_OP_IMAGE_QUERY_SIZE) {
    select_size(s, v, image);
    return true;
  }
  struct texel texel = texel_of(s, v);
  if (op == SN_OP_IMAGE_READ)
    load(s, v, &texel);
  else
    store(s, v, &texel, sn_src(s->m, v, 2));
  return true;
}
