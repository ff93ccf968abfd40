// Sampling, fetches, queries and derivatives: the texture unit's instructions, category 5.
// docs/a6xx/textures.md gives the order of their sources and the meaning of their results.
//
// What the unit lacks is built from what it has: projection is a multiplication, four offsets are
// four gathers, and a minimum level is a bias. Sampled images cannot change during a draw, so only
// what looks at neighbouring lanes is tied to its place.
#include "compiler/a6xx/select_texture.h"
#include "compiler/base/float16.h"

#include <math.h>

enum { MAX_FIRST = 10, MAX_SECOND = 4, GRADIENTS_START = 4 };

// An instruction in the making.
struct request {
  uint32_t op;
  enum sn_a6xx_type type;
  uint32_t mask;
  bool is_3d;
  bool is_array;
  bool is_shadow;
  bool has_offset;
  struct sn_descriptor texture;
  struct sn_descriptor sampler;
  uint32_t num_first;
  uint32_t num_second;
  struct sn_operand first[MAX_FIRST];
  struct sn_operand second[MAX_SECOND];
};

// ---- Reading the IR ----

static bool is_narrowing(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_FCONVERT && sn_shape_bits(sn_shape_of(m, v)) == 16 &&
         !(sn_flags(m, v) & SN_DECORATED);
}

// The unit can round a relaxed result itself, if nothing wants more than 16 bits of it.
static bool is_only_narrowed(const struct sn_module *m, sn_value v) {
  if (!(sn_flags(m, v) & SN_RELAXED) || !sn_is_used(m, v))
    return false;
  sn_for_uses (m, use, v)
    if (!is_narrowing(m, sn_user(m, use)))
      return false;
  return true;
}

enum sn_a6xx_type sn_texel_type(const struct sn_module *m, sn_value v, sn_shape shape) {
  bool half = sn_shape_bits(shape) == 16;
  if (sn_shape_is_float(shape))
    return half || is_only_narrowed(m, v) ? SN_A6XX_F16 : SN_A6XX_F32;
  uint32_t operands = sn_image_operands(m, v);
  if (operands & SN_ImageOperandsSignExtend ||
      (sn_shape_base(shape) == SN_BASE_SINT && !(operands & SN_ImageOperandsZeroExtend)))
    return half ? SN_A6XX_S16 : SN_A6XX_S32;
  return half ? SN_A6XX_U16 : SN_A6XX_U32;
}

static struct sn_operand float_immediate(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return sn_immediate(bits);
}

struct sn_operand sn_get_full(struct sn_selector *s, sn_ref ref, uint32_t component) {
  if (component >= sn_ref_components(s->m, ref))
    sn_refuse(s, "an operand of an image operation has too few components");
  struct sn_operand operand = sn_get(s, ref, component);
  if (!sn_is_half(operand))
    return operand;
  bool is_float = sn_shape_is_float(sn_ref_shape(s->m, ref));
  if (operand.kind == SN_OPERAND_IMMEDIATE)
    return is_float ? float_immediate((float)sn_half_to_double(operand.value))
                    : sn_immediate((uint32_t)(int16_t)operand.value);
  return is_float ? sn_convert(s, operand, SN_A6XX_F16, SN_A6XX_F32)
                  : sn_convert(s, operand, SN_A6XX_S16, SN_A6XX_S32);
}

// ---- Emitting ----

static void need_neighbours(struct sn_selector *s) {
  if (s->out->program.stage != SN_ExecutionModelFragment)
    sn_refuse(s, "the Adreno 630 has derivatives only in fragment shaders");
  s->out->program.flags |= SN_A6XX_NEEDS_HELPERS;
}

static bool is_below(struct sn_operand slot, uint32_t limit) {
  return slot.kind == SN_OPERAND_IMMEDIATE && slot.value < limit;
}

// Picks the cheapest form that can name both descriptors. True if that needs `a1`'s value in a1.x.
static bool name_descriptors(struct sn_selector *s, const struct request *r,
                             struct sn_operand *operand, uint32_t *a1) {
  struct sn_operand slots[] = {r->texture.slot, r->sampler.slot};
  bool share_base = r->texture.base == r->sampler.base;
  if (share_base && is_below(slots[0], 16) && is_below(slots[1], 16)) {
    *operand = sn_immediate(slots[0].value << 4 | slots[1].value);
    return false;
  }
  if (is_below(slots[0], 256) && is_below(slots[1], 256)) {
    *operand = slots[1];
    *a1 = slots[0].value << 3 | r->sampler.base;
    return true;
  }
  *operand = sn_collect(s, slots, 2);
  *a1 = r->sampler.base;
  return !share_base;
}

static struct sn_operand vector_of(struct sn_selector *s, const struct sn_operand *scalars,
                                   uint32_t count) {
  return count ? sn_collect(s, scalars, count) : sn_make_operand(SN_OPERAND_UNDEFINED, 0, false);
}

// Room for the channels up to the highest in the mask.
static struct sn_operand new_result(struct sn_selector *s, const struct request *r) {
  return sn_new_temp(s->p, sn_a6xx_is_half_type(r->type), 32 - __builtin_clz(r->mask));
}

static void emit(struct sn_selector *s, const struct request *r, struct sn_operand *channels) {
  struct sn_operand srcs[4];
  srcs[0] = vector_of(s, r->first, r->num_first);
  srcs[1] = vector_of(s, r->second, r->num_second);
  uint32_t a1 = 0;
  bool needs_a1 = name_descriptors(s, r, &srcs[2], &a1);
  if (needs_a1) {
    struct sn_operand value = sn_make_operand(SN_OPERAND_IMMEDIATE, a1, true);
    srcs[3] = sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_A1, true);
    sn_append(s->p, SN_A6XX_MOVA, &srcs[3], 1, &value, 1);
  }
  bool is_implicit = r->op == SN_A6XX_SAM || r->op == SN_A6XX_SAMB || r->op == SN_A6XX_GETLOD;
  if (is_implicit)
    need_neighbours(s);
  struct sn_operand result = new_result(s, r);
  struct sn_minstr *instr = sn_append(s->p, r->op, &result, 1, srcs, 3 + needs_a1);
  instr->reads = is_implicit ? SN_LANES : 0;
  if (r->op == SN_A6XX_SAMGP0)
    sn_dsts(s->p, instr)[0].flags |= SN_EARLY_CLOBBER; // its three siblings follow it
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, r->type);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_MASK, r->mask);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_BASE, r->texture.base);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_NON_UNIFORM,
                    sn_is_temp(srcs[2]) &&
                        (r->texture.is_non_uniform || r->sampler.is_non_uniform));
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_IS_3D, r->is_3d);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_IS_ARRAY, r->is_array);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_IS_SHADOW, r->is_shadow);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_HAS_OFFSET, r->has_offset);
  sn_split(s, result, channels);
}

static void define_masked(struct sn_selector *s, sn_value v, uint32_t mask,
                          const struct sn_operand *channels) {
  for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++)
    if (mask >> i & 1)
      sn_define(s, v, i, channels[i]);
}

static void finish(struct sn_selector *s, sn_value v, const struct request *r) {
  struct sn_operand channels[SN_MAX_COMPONENTS];
  emit(s, r, channels);
  define_masked(s, v, r->mask, channels);
}

// An instruction on v's first source, for the components of v that are used.
static struct request begin(struct sn_selector *s, sn_value v, struct sn_image_type image,
                            bool has_sampler) {
  sn_value source = sn_src_value(s->m, v, 0);
  struct sn_descriptor texture = sn_descriptor_of(s, source);
  sn_takes_half(s, v);
  return (struct request){
      .type = sn_texel_type(s->m, v, sn_shape_of(s->m, v)),
      .mask = sn_used_parts(s->m, v),
      .is_3d = image.axes == 3,
      .is_array = image.is_array,
      .texture = texture,
      .sampler = has_sampler ? sn_sampler_of(s, source)
                             : (struct sn_descriptor){texture.base, sn_immediate(0), false},
  };
}

// The unit has no images of one dimension, so such a vector gets `filler` as its y.
static void add_axes(struct sn_selector *s, struct sn_operand *vector, uint32_t *count, sn_ref ref,
                     uint32_t axes, struct sn_operand filler) {
  for (uint32_t i = 0; i < axes; i++)
    vector[(*count)++] = sn_get_full(s, ref, i);
  if (axes == 1)
    vector[(*count)++] = filler;
}

// The offset comes first in the second vector.
static void set_offset(struct sn_selector *s, struct request *r, sn_ref offset, uint32_t axes) {
  r->has_offset = true;
  r->num_second = 0;
  add_axes(s, r->second, &r->num_second, offset, axes, sn_immediate(0));
}

// ---- Sampling ----

// The unit cuts off a layer's fraction, where Vulkan rounds.
static struct sn_operand round_layer(struct sn_selector *s, struct sn_operand layer) {
  if (layer.kind != SN_OPERAND_IMMEDIATE)
    return sn_alu1(s, SN_A6XX_RNDNE_F, layer);
  float number;
  memcpy(&number, &layer.value, sizeof number);
  return float_immediate(number - remainderf(number, 1));
}

static void add_position(struct sn_selector *s, struct request *r, sn_value v,
                         struct sn_image_type image, bool is_projected) {
  sn_ref position = sn_src(s->m, v, 1);
  add_axes(s, r->first, &r->num_first, position, image.axes, float_immediate(0.5F));
  if (r->is_shadow)
    r->first[r->num_first++] = sn_get_full(s, sn_src(s->m, v, 2), 0);
  if (is_projected) {
    struct sn_operand scale = sn_alu1(s, SN_A6XX_RCP, sn_get_full(s, position, image.axes));
    for (uint32_t i = 0; i < r->num_first; i++)
      if (image.axes > 1 || i != 1)
        r->first[i] = sn_alu2(s, SN_A6XX_MUL_F, r->first[i], scale);
  }
  if (r->is_array)
    r->first[r->num_first++] = round_layer(s, sn_get_full(s, position, image.axes));
}

static void add_gradients(struct sn_selector *s, struct request *r, const sn_ref *gradients,
                          uint32_t axes) {
  if (r->num_first > GRADIENTS_START)
    sn_refuse(s, "the Adreno 630 has no depth comparison with gradients in an array of cubes");
  while (r->num_first < GRADIENTS_START)
    r->first[r->num_first++] = sn_immediate(0);
  for (uint32_t i = 0; i < 2; i++)
    add_axes(s, r->first, &r->num_first, gradients[i], axes, sn_immediate(0));
}

// The level that would be read, and the one that was computed, for a sample that has its position.
static void query_levels_of(struct sn_selector *s, struct request r, uint32_t mask,
                            struct sn_operand *levels) {
  r.op = SN_A6XX_GETLOD;
  r.type = SN_A6XX_S32;
  r.mask = mask;
  r.num_first = r.is_3d ? 3 : 2;
  r.num_second = 0;
  r.is_array = r.is_shadow = r.has_offset = false;
  emit(s, &r, levels);
  for (uint32_t i = 0; i < 2; i++)
    if (mask >> i & 1)
      levels[i] = sn_alu2(s, SN_A6XX_MUL_F, sn_convert(s, levels[i], SN_A6XX_S32, SN_A6XX_F32),
                          float_immediate(1.0F / 256));
}

// The bias, raised as far as it takes to reach the minimum level.
static struct sn_operand bias_of(struct sn_selector *s, const struct request *r,
                                 const struct sn_image_options *o) {
  struct sn_operand bias = o->bias.value ? sn_get_full(s, o->bias, 0) : sn_immediate(0);
  if (!o->min_level.value)
    return bias;
  struct sn_operand levels[2];
  query_levels_of(s, *r, 1 << 1, levels);
  levels[1].flags |= SN_NEGATE;
  struct sn_operand gap = sn_alu2(s, SN_A6XX_ADD_F, sn_get_full(s, o->min_level, 0), levels[1]);
  return sn_alu2(s, SN_A6XX_MAX_F, bias, gap);
}

// A plain 2D sample at two neighbouring varyings can be left to the hardware. Only the first
// block's are, since the others may not be needed, and would hold their registers for long.
static bool prefetch(struct sn_selector *s, sn_value v, const struct request *r) {
  enum { SLOT_LIMIT = 1 << 16 };
  if (r->op != SN_A6XX_SAM || r->num_first != 2 || r->has_offset || s->p->blocks.count > 1 ||
      !is_below(r->texture.slot, SLOT_LIMIT) || !is_below(r->sampler.slot, SLOT_LIMIT))
    return false;
  uint32_t slot = sn_pixel_slot_of(s, r->first[0]);
  if (slot == SN_NO_INDEX || sn_pixel_slot_of(s, r->first[1]) != slot + 1)
    return false;
  struct sn_a6xx_prefetch row = {.varying_slot = slot,
                                 .texture_base = r->texture.base,
                                 .texture_slot = r->texture.slot.value,
                                 .sampler_base = r->sampler.base,
                                 .sampler_slot = r->sampler.slot.value,
                                 .mask = r->mask};
  struct sn_operand result = new_result(s, r);
  if (!sn_add_prefetch(s, row, result))
    return false;
  need_neighbours(s);
  sn_define_all(s, v, result);
  return true;
}

static void select_sample(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct request r = begin(s, v, image, true);
  struct sn_image_options o = sn_image_options_of(s->m, v);
  r.is_shadow = o.reference.value;
  add_position(s, &r, v, image, o.is_projected);
  if (o.offset.value)
    set_offset(s, &r, o.offset, image.axes);
  if (o.gradients[1].value) {
    if (o.min_level.value)
      sn_refuse(s, "the Adreno 630 has no minimum level of detail (MinLod) with gradients");
    r.op = s->out->program.stage == SN_ExecutionModelVertex ? SN_A6XX_SAMGP0 : SN_A6XX_SAMGQ;
    add_gradients(s, &r, o.gradients, image.axes);
  } else if (o.level.value || o.bias.value || o.min_level.value) {
    struct sn_operand level = o.level.value ? sn_get_full(s, o.level, 0) : bias_of(s, &r, &o);
    r.op = o.level.value ? SN_A6XX_SAML : SN_A6XX_SAMB;
    r.second[r.num_second++] = level;
  } else {
    r.op = SN_A6XX_SAM;
  }
  if (!prefetch(s, v, &r))
    finish(s, v, &r);
}

// Each offset wants the texel at the footprint's own corner, which a gather puts last.
static void gather_with_four_offsets(struct sn_selector *s, sn_value v, struct request r,
                                     sn_ref offsets) {
  uint32_t used = r.mask;
  r.mask = 1 << 3;
  for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++) {
    if (!(used >> i & 1))
      continue;
    sn_ref offset = sn_gather_offset(s->m, offsets, i);
    if (offset.value)
      set_offset(s, &r, offset, 2);
    struct sn_operand channels[SN_MAX_COMPONENTS];
    emit(s, &r, channels);
    sn_define(s, v, i, channels[3]);
  }
}

static void select_gather(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct request r = begin(s, v, image, true);
  struct sn_image_options o = sn_image_options_of(s->m, v);
  if (o.bias.value || o.level.value || o.min_level.value)
    sn_refuse(s, "the Adreno 630 has no gathers with a bias or a level");
  r.is_shadow = o.reference.value;
  r.op = SN_A6XX_GATHER4R + sn_gathered_component(s->m, v);
  add_position(s, &r, v, image, false);
  if (o.offset.value)
    set_offset(s, &r, o.offset, 2);
  if (o.offsets.value)
    gather_with_four_offsets(s, v, r, o.offsets);
  else
    finish(s, v, &r);
}

// ---- Fetches ----

static struct sn_operand plus(struct sn_selector *s, struct sn_operand a, struct sn_operand b) {
  return is_below(b, 1) ? a : sn_alu2(s, SN_A6XX_ADD_U, a, b);
}

// An attachment is read at the fragment's own pixel and layer.
static void move_to_fragment(struct sn_selector *s, struct request *r) {
  enum { SUBPIXEL_BITS = 4 };
  for (uint32_t i = 0; i < 2; i++) {
    struct sn_operand fine = sn_system_value(s, SN_A6XX_FRAG_COORD, i);
    r->first[i] =
        plus(s, sn_alu2(s, SN_A6XX_SHR_B, fine, sn_immediate(SUBPIXEL_BITS)), r->first[i]);
  }
  r->is_array = true;
  r->first[r->num_first++] = sn_fragment_layer(s);
}

static void select_fetch(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct request r = begin(s, v, image, false);
  struct sn_image_options o = sn_image_options_of(s->m, v);
  sn_ref position = sn_src(s->m, v, 1);
  add_axes(s, r.first, &r.num_first, position, image.axes, sn_immediate(0));
  // Nothing wraps in a fetch, so an addition takes no more than loading the offset would.
  for (uint32_t i = 0; o.offset.value && i < image.axes; i++)
    r.first[i] = plus(s, r.first[i], sn_get_full(s, o.offset, i));
  if (image.dim == SN_DimSubpassData)
    move_to_fragment(s, &r);
  else if (image.is_array)
    r.first[r.num_first++] = sn_get_full(s, position, image.axes);
  struct sn_operand level = o.level.value ? sn_get_full(s, o.level, 0) : sn_immediate(0);
  if (o.sample.value) {
    r.op = SN_A6XX_ISAMM;
    r.first[r.num_first++] = sn_get_full(s, o.sample, 0);
  } else if (is_below(level, 1)) {
    r.op = SN_A6XX_ISAM;
  } else {
    r.op = SN_A6XX_ISAML;
    r.second[r.num_second++] = level;
  }
  finish(s, v, &r);
}

// ---- Queries ----

static void select_size(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct request r = begin(s, v, image, false);
  uint32_t used = r.mask;
  uint32_t layers = sn_components(s->m, v) - 1;
  bool wants_layers = image.is_array && used >> layers;
  if (wants_layers)
    r.mask = (used ^ 1U << layers) | 1 << 3;
  r.op = image.dim == SN_DimBuffer ? SN_A6XX_GETBUF : SN_A6XX_GETSIZE;
  if (r.op == SN_A6XX_GETSIZE)
    r.first[r.num_first++] =
        sn_num_srcs(s->m, v) > 1 ? sn_get_full(s, sn_src(s->m, v, 1), 0) : sn_immediate(0);
  struct sn_operand channels[SN_MAX_COMPONENTS];
  emit(s, &r, channels);
  if (wants_layers)
    channels[layers] = channels[3];
  define_masked(s, v, used, channels);
}

static void select_count(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  uint32_t channel = sn_op(s->m, v) == SN_OP_IMAGE_QUERY_LEVELS ? 2 : 3;
  struct request r = begin(s, v, image, false);
  r.op = SN_A6XX_GETINFO;
  r.mask = 1U << channel;
  r.is_3d = r.is_array = false;
  struct sn_operand channels[SN_MAX_COMPONENTS];
  emit(s, &r, channels);
  sn_define(s, v, 0, channels[channel]);
}

static void select_level_query(struct sn_selector *s, sn_value v, struct sn_image_type image) {
  struct request r = begin(s, v, image, true);
  r.is_array = false;
  add_position(s, &r, v, image, false);
  struct sn_operand levels[SN_MAX_COMPONENTS];
  query_levels_of(s, r, r.mask, levels);
  for (uint32_t i = 0; i < 2; i++)
    if (r.mask >> i & 1)
      sn_define(s, v, i, sn_convert(s, levels[i], SN_A6XX_F32, r.type));
}

// ---- Derivatives ----

static struct sn_operand derivative(struct sn_selector *s, struct sn_operand value, bool in_y,
                                    bool is_fine) {
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  uint32_t op = (is_fine ? SN_A6XX_DSXPP : SN_A6XX_DSX) + in_y;
  struct sn_minstr *instr = sn_append(s->p, op, &result, 1, &value, 1);
  instr->reads = SN_LANES;
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, SN_A6XX_F32);
  if (is_fine) {
    sn_dsts(s->p, instr)[0].flags |= SN_EARLY_CLOBBER; // it is issued twice
    s->out->program.flags |= SN_A6XX_FINE_DERIVATIVES;
  }
  return result;
}

static void select_derivative(struct sn_selector *s, sn_value v) {
  // SPIR-V numbers them in threes (x, y, width): plain, fine, coarse.
  enum { X, Y, WIDTH, KINDS };
  uint32_t variant = sn_op(s->m, v) - SN_OP_DPDX;
  bool is_fine = variant / KINDS == 1;
  enum sn_a6xx_type type = sn_takes_half(s, v) ? SN_A6XX_F16 : SN_A6XX_F32;
  need_neighbours(s);
  for (uint32_t i = 0; i < sn_components(s->m, v); i++) {
    struct sn_operand value = sn_in_register(s, sn_get_full(s, sn_src(s->m, v, 0), i));
    struct sn_operand result = derivative(s, value, variant % KINDS == Y, is_fine);
    if (variant % KINDS == WIDTH) {
      struct sn_operand vertical = derivative(s, value, true, is_fine);
      result.flags |= SN_ABSOLUTE;
      vertical.flags |= SN_ABSOLUTE;
      result = sn_alu2(s, SN_A6XX_ADD_F, result, vertical);
    }
    sn_define(s, v, i, sn_convert(s, result, SN_A6XX_F32, type));
  }
}

// ---- Dispatch ----

static void select_read(struct sn_selector *s, sn_value v, enum sn_image_operation operation) {
  struct sn_image_type image = sn_image_of(s, v);
  if (operation == SN_IMAGE_SAMPLES)
    select_sample(s, v, image);
  else if (operation == SN_IMAGE_FETCHES)
    select_fetch(s, v, image);
  else if (operation == SN_IMAGE_GATHERS)
    select_gather(s, v, image);
  else if (operation == SN_IMAGE_ASKS_SIZE)
    select_size(s, v, image);
  else if (operation == SN_IMAGE_ASKS_LEVEL)
    select_level_query(s, v, image);
  else
    select_count(s, v, image);
}

// A conversion that the texture unit has already done.
static bool select_narrowing(struct sn_selector *s, sn_value v) {
  sn_ref source = sn_src(s->m, v, 0);
  if (!is_narrowing(s->m, v) || !sn_is_half(sn_get(s, source, 0)))
    return false;
  for (uint32_t i = 0; i < sn_components(s->m, v); i++)
    sn_define(s, v, i, sn_get(s, source, i));
  return true;
}

bool sn_select_texture(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op == SN_OP_FCONVERT)
    return select_narrowing(s, v);
  if (sn_select_storage_image(s, v))
    return true;
  enum sn_image_operation operation = sn_image_operation_of(op);
  if (operation == SN_IMAGE_IS_SPARSE)
    sn_refuse(s, "the Adreno 630 has no sparse residency");
  if (op >= SN_OP_DPDX && op <= SN_OP_FWIDTH_COARSE) {
    select_derivative(s, v);
    return true;
  }
  if (!operation || operation == SN_IMAGE_WRITES)
    return false;
  if (sn_used_parts(s->m, v))
    select_read(s, v, operation);
  return true;
}
